package dev.sessioncontrol.gemini.internal;

import java.io.IOException;
import java.io.Writer;

/**
 * Escapes Unicode's line and paragraph separators in JSON. Node 24 ends a line at either, so Gemini
 * CLI would pass over the record that has one.
 */
final class LineSeparators extends Writer {
  private final Writer out;

  LineSeparators(Writer out) {
    this.out = out;
  }

  static boolean occurIn(String text) {
    return text.chars().anyMatch(LineSeparators::isOne);
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    int from = offset;
    for (int at = offset; at < offset + length; at++) {
      if (isOne(text[at])) {
        out.write(text, from, at - from);
        out.write("\\u" + Integer.toHexString(text[at]));
        from = at + 1;
      }
    }
    out.write(text, from, offset + length - from);
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private static boolean isOne(int character) {
    return character == 0x2028 || character == 0x2029;
  }
}
