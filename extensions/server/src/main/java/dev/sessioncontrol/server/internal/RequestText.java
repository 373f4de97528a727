package dev.sessioncontrol.server.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes the parts of a request. What is not exactly UTF-8 is refused, and never mended. */
final class RequestText {
  private static final Pattern UNFIT_FOR_A_URL = Pattern.compile("[^\\x00-~]|%(?!\\p{XDigit}{2})");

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

  /** Decodes a segment of a path, in which a plus is itself. */
  static String ofPath(String encoded) throws Failure {
    return ofQuery(encoded.replace("+", "%2B"));
  }

  /** Decodes a key or a value of a query, in which a plus is a space. */
  static String ofQuery(String encoded) throws Failure {
    Matcher unfit = UNFIT_FOR_A_URL.matcher(encoded);
    if (unfit.find()) {
      throw Failure.badParams(
          unfit.group().equals("%")
              ? "the URL has a broken percent escape"
              : "text beyond ASCII must be percent-encoded in a URL");
    }
    // Latin-1 keeps each byte as it is, where UTF-8 would mend a faulty one.
    byte[] bytes = URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1);
    if (!isUtf8(bytes)) {
      throw Failure.badParams("the URL's percent escapes are not UTF-8");
    }
    return new String(bytes, UTF_8);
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
