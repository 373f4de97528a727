package dev.sessioncontrol.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Decodes the parts of a request. What is not exactly UTF-8 is refused, and never mended. */
final class RequestText {
  private RequestText() {}

  /** Parses a line or a body, once there is room for it. */
  static @Nullable Object json(byte[] json, Memory.Share share) throws Failure {
    // The parser would take an overlong form for the character that it spells.
    if (!isUtf8(json)) {
      throw Failure.unreadable(new MalformedJson("it is not valid UTF-8"));
    }
    share.takeRoomToRun(json);
    try {
      return JsonValues.parse(json);
    } catch (MalformedJson e) {
      throw Failure.unreadable(e);
    }
  }

  /** Decodes a key or a value of a query, in which a plus is a space. */
  static String ofQuery(String encoded) throws Failure {
    return ofPath(encoded.replace('+', ' '));
  }

  static String ofPath(String encoded) throws Failure {
    ByteBuffer decoded = ByteBuffer.allocate(encoded.length());
    int at = 0;
    while (at < encoded.length()) {
      char next = encoded.charAt(at);
      if (next > '~') {
        throw Failure.badParams("text beyond ASCII must be percent-encoded in a URL");
      }
      decoded.put(next == '%' ? escapedByte(encoded, at) : (byte) next);
      at += next == '%' ? 3 : 1;
    }
    byte[] bytes = Arrays.copyOf(decoded.array(), decoded.position());
    if (!isUtf8(bytes)) {
      throw Failure.badParams("the URL's percent escapes are not UTF-8");
    }
    return new String(bytes, UTF_8);
  }

  private static byte escapedByte(String encoded, int percent) throws Failure {
    try {
      return (byte) HexFormat.fromHexDigits(encoded, percent + 1, percent + 3);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw Failure.badParams("the URL has a broken percent escape");
    }
  }

  private static boolean isUtf8(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer dropped = CharBuffer.allocate(1024);
    CoderResult result;
    do {
      result = decoder.decode(in, dropped.clear(), true);
    } while (result.isOverflow());
    return !result.isError();
  }
}
