package dev.sessioncontrol.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.CRC32;

/**
 * Writes a cursor's bytes as text with a checksum. Without one, a cursor that was cut or mistyped
 * could name another place, and rows would be skipped without a word.
 */
final class CursorText {
  private static final int LONGEST = 64 * 1024;

  private CursorText() {}

  static String encode(byte[] content) {
    ByteBuffer sealed = ByteBuffer.allocate(content.length + Integer.BYTES);
    sealed.put(content).putInt(checksum(content));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(sealed.array());
  }

  /** Returns nothing for text that {@link #encode} did not write. */
  static Optional<byte[]> decode(String text) {
    if (text.length() > LONGEST) {
      return Optional.empty();
    }
    byte[] sealed;
    try {
      sealed = Base64.getUrlDecoder().decode(text.strip());
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
    int length = sealed.length - Integer.BYTES;
    return length <= 0
        ? Optional.empty()
        : Optional.of(Arrays.copyOf(sealed, length))
            .filter(content -> checksum(content) == ByteBuffer.wrap(sealed).getInt(length));
  }

  /** Returns the CRC-32 of a text. It tells texts apart, and is no secret. */
  static long checksum(String text) {
    return Integer.toUnsignedLong(checksum(text.getBytes(UTF_8)));
  }

  private static int checksum(byte[] content) {
    CRC32 hash = new CRC32();
    hash.update(content);
    return (int) hash.getValue();
  }
}
