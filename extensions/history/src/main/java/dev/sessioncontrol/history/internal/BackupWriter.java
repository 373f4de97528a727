package dev.sessioncontrol.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.spi.PartCollector;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs conversations into one zip file, a part at a time. */
final class BackupWriter {
  private static final int BUFFER = 64 * 1024;

  private final ZipOutputStream zip;
  private final Instant createdAt;
  private long unpacked;

  private BackupWriter(ZipOutputStream zip, Instant createdAt) {
    this.zip = zip;
    this.createdAt = createdAt;
  }

  /** Leaves the stream open, so that it can be synced. */
  static void write(
      OutputStream out, List<BackupShelf.Member> family, String stamp, Instant createdAt)
      throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(new LeftOpen(out), BUFFER))) {
      zip.setLevel(Deflater.BEST_SPEED);
      new BackupWriter(zip, createdAt).write(family, stamp);
    }
  }

  private void write(List<BackupShelf.Member> family, String stamp) throws IOException {
    List<Manifest.Conversation> conversations = new ArrayList<>();
    for (BackupShelf.Member member : family) {
      String folder = conversations.size() + "/";
      Map<String, Manifest.Packed> parts = new LinkedHashMap<>();
      for (BackupShelf.Source part : member.parts()) {
        Checks.require(
            Manifest.isPlain(part.name()),
            "A backup cannot hold a file named " + Text.quoted(part.name()) + ".");
        parts.put(
            part.name(),
            pack(
                folder + "parts/" + part.name(),
                requireNonNullElse(part.modifiedAt(), createdAt),
                part.content()));
      }
      Manifest.Packed entries =
          pack(folder + "entries.jsonl", createdAt, out -> writeEntries(member, out));
      conversations.add(
          new Manifest.Conversation(member.row(), entries, parts, member.notRestored()));
    }
    byte[] manifest = new Manifest(createdAt, stamp, conversations).toBytes();
    Checks.require(
        manifest.length <= Manifest.MOST_BYTES,
        "The conversation has too many files and children for one backup.");
    pack(Manifest.NAME, createdAt, out -> out.write(manifest));
    pack(Manifest.CHECKSUM_NAME, createdAt, out -> out.write(Sha256.of(manifest).getBytes(UTF_8)));
  }

  private static void writeEntries(BackupShelf.Member member, OutputStream out) throws IOException {
    try (Stream<SessionEntry> entries = member.entries().get()) {
      for (Iterator<SessionEntry> each = entries.iterator(); each.hasNext(); ) {
        JsonValues.write(EntryJson.write(each.next()), out);
        out.write('\n');
      }
    }
  }

  private Manifest.Packed pack(String path, Instant modifiedAt, PartCollector.Content content)
      throws IOException {
    zip.putNextEntry(new ZipEntry(path));
    long start = unpacked;
    MessageDigest digest = Sha256.start();
    try (OutputStream out =
        new BufferedOutputStream(new DigestOutputStream(new Counted(zip), digest), BUFFER)) {
      content.writeTo(out);
    }
    zip.closeEntry();
    return new Manifest.Packed(path, unpacked - start, Sha256.finish(digest), modifiedAt);
  }

  /** Passes bytes on, and does not close what it writes to. */
  private static class LeftOpen extends FilterOutputStream {
    LeftOpen(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      out.write(bytes, from, length);
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }

  /** Holds what is packed to the limit, and gives way to an interrupt. */
  private final class Counted extends LeftOpen {
    Counted(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      BackupFile.checkNotInterrupted();
      unpacked += length;
      Checks.require(
          unpacked <= Manifest.MOST_UNPACKED,
          "A backup holds at most 64 GiB, and this one would be larger.");
      super.write(bytes, from, length);
    }
  }
}
