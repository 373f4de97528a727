package dev.sessioncontrol.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.internal.EntryWalk;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What the search cache knows of one conversation.
 *
 * <p>As a file it is a mark with the format's version, the hash of the stamp, one or two
 * signatures, and a CRC-32 of all that.
 *
 * @param stamp what the adapter gave when the conversation was read
 * @param tools null if no search has asked for them yet
 */
record CacheEntry(String stamp, Signature said, @Nullable Signature tools) {
  static final int VERSION = 1;
  static final int LARGEST = 2 * Signature.MOST_WORDS * Long.BYTES + 1024;

  private static final int UNKNOWN_SIZE = 256 * 1024;

  /** Reads a conversation. One that cannot be read whole may hold anything. */
  static CacheEntry of(Listed listed, String stamp, Phrase phrase, Supplier<Deadline> deadlines) {
    long size = listed.row().sizeBytes().orElse(UNKNOWN_SIZE);
    Signature said = Signature.withRoomFor(size);
    Signature tools = Signature.withRoomFor(phrase.query().tools() ? size : 0);
    boolean whole =
        EntryWalk.newestFirst(
            listed.content(),
            phrase.kinds(),
            deadlines,
            entry -> {
              (entry.kind().isMessage() ? said : tools).add(Text.fold(entry.text()));
              return entry.notice().isEmpty();
            });
    return new CacheEntry(
        stamp,
        whole ? said.shrunk() : Signature.full(),
        phrase.query().tools() ? tools.shrunk() : null);
  }

  /** Returns nothing for a file that is damaged, of another version, or of another stamp. */
  static Optional<CacheEntry> decode(byte[] file, String stamp) {
    byte[] head = head(stamp);
    int end = file.length - Integer.BYTES;
    if (end < head.length
        || !Arrays.equals(file, 0, head.length, head, 0, head.length)
        || ByteBuffer.wrap(file).getInt(end) != checksum(file, end)) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.wrap(file, head.length, end - head.length);
    try {
      Signature said = Signature.readFrom(bytes);
      return Optional.of(
          new CacheEntry(stamp, said, bytes.hasRemaining() ? Signature.readFrom(bytes) : null));
    } catch (IOException | BufferUnderflowException e) {
      return Optional.empty();
    }
  }

  byte[] encode() {
    byte[] head = head(stamp);
    ByteBuffer bytes = ByteBuffer.allocate(head.length + size() + Integer.BYTES).put(head);
    said.writeTo(bytes);
    if (tools != null) {
      tools.writeTo(bytes);
    }
    return bytes.putInt(checksum(bytes.array(), bytes.position())).array();
  }

  /** Returns whether this says anything of a search in a conversation as it is now. */
  boolean serves(String stampNow, Phrase phrase) {
    return stamp.equals(stampNow) && (tools != null || !phrase.query().tools());
  }

  boolean mayHold(Phrase phrase) {
    return phrase.mayBeIn(said)
        || (phrase.query().tools() && (tools == null || phrase.mayBeIn(tools)));
  }

  int size() {
    return said.size() + (tools == null ? 0 : tools.size());
  }

  /** Another release of the library may read other entries from the same file. */
  private static byte[] head(String stamp) {
    Module module = CacheEntry.class.getModule();
    // A named module's packages have no version.
    String release =
        module.isNamed()
            ? module.getDescriptor().toNameAndVersion()
            : CacheEntry.class.getPackage().getImplementationVersion();
    return ("session-control search " + VERSION + "\n" + Sha256.of(release + " " + stamp))
        .getBytes(UTF_8);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 sum = new CRC32();
    sum.update(bytes, 0, length);
    return (int) sum.getValue();
  }
}
