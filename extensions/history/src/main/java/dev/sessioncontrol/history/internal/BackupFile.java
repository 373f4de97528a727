package dev.sessioncontrol.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * One backup, open for reading. Nothing is unpacked by the zip file's own word: only what the
 * manifest names, and no more of it than that says.
 */
final class BackupFile implements BackupShelf.Opened {
  private static final int LONGEST_ENTRY = 256 * 1024 * 1024;

  private final Path file;
  private final ZipFile zip;
  private final Manifest manifest;
  private final SessionBackup backup;
  private final Map<SessionRef, Manifest.Conversation> conversations = new LinkedHashMap<>();

  private BackupFile(String id, Path file, ZipFile zip) throws IOException {
    this.file = file;
    this.zip = zip;
    this.manifest = readManifest();
    this.backup =
        SessionBackup.of(
            id, file.toString(), Files.size(file), manifest.createdAt(), manifest.row());
    manifest.conversations().forEach(each -> conversations.put(each.row().ref(), each));
  }

  static BackupFile open(String id, Path file) {
    try {
      ZipFile zip = new ZipFile(file.toFile());
      try {
        return new BackupFile(id, file, zip);
      } catch (IOException | RuntimeException e) {
        zip.close();
        throw e;
      }
    } catch (ZipException | EOFException e) {
      throw Checks.failure(
          Reason.BAD_ARGUMENT,
          "The backup " + file + " is cut short or damaged: it is no whole zip file.",
          e);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  static void checkNotInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw SessionControlException.of(
          Reason.CANCELLED, "Interrupted while copying a conversation.");
    }
  }

  /** The version comes first, since a later format may have its checksums elsewhere. */
  private Manifest readManifest() throws IOException {
    byte[] bytes = small(Manifest.NAME);
    try {
      JsonObject json = JsonObject.of(JsonValues.parse(bytes), Manifest.NAME);
      int version = json.integer("format_version");
      Checks.require(
          version <= Manifest.VERSION,
          "The backup %s is of a later format: version %d, where this release reads version %d. Upgrade session-control."
              .formatted(file, version, Manifest.VERSION));
      if (version < 1
          || !Sha256.of(bytes).equals(new String(small(Manifest.CHECKSUM_NAME), UTF_8))) {
        throw altered("its manifest does not match its checksum");
      }
      Manifest read = Manifest.read(json);
      Checks.require(
          read.packed().stream().mapToDouble(Manifest.Packed::size).sum() <= Manifest.MOST_UNPACKED,
          "The backup " + file + " would unpack to more than the limit of 64 GiB.");
      return read;
    } catch (MalformedJson e) {
      throw altered("its manifest cannot be read, as " + e.getMessage());
    }
  }

  private byte[] small(String path) throws IOException {
    try (InputStream in = zip.getInputStream(entry(path))) {
      byte[] bytes = in.readNBytes(Manifest.MOST_BYTES + 1);
      if (bytes.length > Manifest.MOST_BYTES) {
        throw altered(path + " is over 8 MiB");
      }
      return bytes;
    } catch (ZipException | EOFException e) {
      throw altered(path + " cannot be unpacked");
    }
  }

  @Override
  public SessionBackup backup() {
    return backup;
  }

  @Override
  public String stamp() {
    return manifest.stamp();
  }

  @Override
  public List<String> notRestored() {
    return manifest.conversations().stream()
        .flatMap(each -> each.notRestored().stream())
        .distinct()
        .toList();
  }

  @Override
  public boolean holds(SessionRef ref, BackupShelf.Source part) {
    Manifest.Packed packed = conversation(ref).parts().get(part.name());
    if (packed == null) {
      return false;
    }
    MessageDigest digest = Sha256.start();
    try (OutputStream out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
      part.content().writeTo(out);
    } catch (IOException e) {
      throw Checks.failure(
          Reason.STORE_UNREADABLE,
          "Cannot read " + part.name() + ": " + FileErrors.why(e) + ".",
          e);
    }
    return Sha256.finish(digest).equals(packed.sha256());
  }

  @Override
  public void verify() {
    List<Manifest.Packed> all = manifest.packed();
    all.forEach(packed -> entry(packed.path()));
    if (zip.stream().filter(entry -> !entry.isDirectory()).count()
        != all.stream().map(Manifest.Packed::path).distinct().count() + 2) {
      throw altered("it holds something that its manifest does not name");
    }
    for (Manifest.Packed packed : all) {
      try (InputStream in = new Checked(packed)) {
        in.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        throw unreadable(file, e);
      }
    }
  }

  @Override
  public List<SessionRow> rows() {
    return manifest.conversations().stream().map(Manifest.Conversation::row).toList();
  }

  @Override
  public List<Part> parts(SessionRef ref) {
    return conversation(ref).parts().entrySet().stream()
        .<Part>map(part -> new PackedPart(this, part.getKey(), part.getValue()))
        .toList();
  }

  @Override
  public Stream<SessionEntry> entries(SessionRef ref) {
    try {
      InputStream in = new Checked(conversation(ref).entries());
      Frames lines = new Frames(in);
      return Stream.generate(() -> nextEntry(lines))
          .takeWhile(Optional::isPresent)
          .map(Optional::orElseThrow)
          .onClose(() -> Log.closing(in));
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  private Optional<SessionEntry> nextEntry(Frames lines) {
    try {
      return lines
          .next(() -> LONGEST_ENTRY)
          .map(line -> EntryJson.read(JsonObject.of(JsonValues.parse(line), "an entry")));
    } catch (MalformedJson | Frames.TooLarge e) {
      throw altered("one of its entries cannot be read");
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  @Override
  public void close() {
    Log.closing(zip);
  }

  private Manifest.Conversation conversation(SessionRef ref) {
    return Optional.ofNullable(conversations.get(ref))
        .orElseThrow(
            () -> Checks.badArgument("The backup " + file + " does not hold " + ref + "."));
  }

  private ZipEntry entry(String path) {
    return Optional.ofNullable(zip.getEntry(path))
        .orElseThrow(() -> altered(Text.quoted(path) + " is missing"));
  }

  private SessionControlException altered(String how) {
    return Checks.badArgument("The backup " + file + " has been altered: " + how + ".");
  }

  private static SessionControlException unreadable(Path file, IOException cause) {
    return Checks.failure(
        Reason.STORE_UNREADABLE,
        "Cannot read the backup " + file + ": " + FileErrors.why(cause) + ".",
        cause);
  }

  private record PackedPart(BackupFile backup, String name, Manifest.Packed packed)
      implements Part {
    @Override
    public long size() {
      return packed.size();
    }

    @Override
    public Instant modifiedAt() {
      return packed.modifiedAt();
    }

    @Override
    public InputStream open() throws IOException {
      return backup.new Checked(packed);
    }
  }

  /** Unpacks one entry, and fails as soon as it is known not to be what the manifest says. */
  private final class Checked extends InputStream {
    private final Manifest.Packed packed;
    private final InputStream in;
    private final MessageDigest digest = Sha256.start();
    private long count;
    private boolean matched;

    Checked(Manifest.Packed packed) throws IOException {
      this.packed = packed;
      this.in = zip.getInputStream(entry(packed.path()));
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      checkNotInterrupted();
      int read;
      try {
        read = in.read(bytes, from, length);
      } catch (ZipException | EOFException e) {
        throw mismatch();
      }
      if (read >= 0) {
        digest.update(bytes, from, read);
        count += read;
      } else if (!matched) {
        matched = count == packed.size() && Sha256.finish(digest).equals(packed.sha256());
      }
      if (count > packed.size() || (read < 0 && !matched)) {
        throw mismatch();
      }
      return read;
    }

    private SessionControlException mismatch() {
      return altered(Text.quoted(packed.path()) + " does not match its checksum");
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
