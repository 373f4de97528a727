package dev.sessioncontrol.history.internal;

import java.io.IOException;
import java.io.Writer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes text into a page as text. Nothing in it becomes a tag or a link, and none of it is left
 * out.
 */
final class HtmlText {
  /**
   * The little Markdown that is styled: a fence's line, a heading, bold words, and code in a line.
   */
  private static final Pattern STYLED =
      Pattern.compile(
          "(?md)(^ *+`{3,}+[^`\\n"
              + "]*+$\\n"
              + "?)|(^#{1,6} .*+$|\\*\\*[^*`\\n"
              + "]{1,200}+\\*\\*)|`[^`\\n"
              + "]{1,200}+`");

  private HtmlText() {}

  static void write(Writer out, String text) throws IOException {
    String visible = Wording.visible(text);
    escape(out, visible, 0, visible.length());
  }

  /** Does the same, and styles code and emphasis. Their marks stay in the text. */
  static void writeProse(Writer out, String message) throws IOException {
    String text = Wording.visible(message);
    int written = 0;
    String fence = null;
    for (Matcher styled = STYLED.matcher(text); styled.find(); ) {
      String line = styled.group(1);
      if (fence != null
          && (line == null || !line.strip().startsWith(fence) || !line.strip().endsWith("`"))) {
        continue;
      }
      escape(out, text, written, styled.start());
      written = styled.end();
      if (line == null) {
        wrap(out, styled.group(2) == null ? "code" : "strong", styled.group());
      } else if (fence == null) {
        fence = line.substring(line.indexOf('`'), line.lastIndexOf('`') + 1);
        out.write("<pre>");
        wrap(out, "small", line);
      } else {
        fence = null;
        wrap(out, "small", line);
        out.write("</pre>");
      }
    }
    escape(out, text, written, text.length());
    out.write(fence == null ? "" : "</pre>");
  }

  private static void wrap(Writer out, String element, String text) throws IOException {
    out.write("<" + element + ">");
    escape(out, text, 0, text.length());
    out.write("</" + element + ">");
  }

  private static void escape(Writer out, String text, int from, int to) throws IOException {
    int written = from;
    for (int i = from; i < to; i++) {
      String entity =
          switch (text.charAt(i)) {
            case '&' -> "&amp;";
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '"' -> "&quot;";
            default -> null;
          };
      if (entity != null) {
        out.write(text, written, i - written);
        out.write(entity);
        written = i + 1;
      }
    }
    out.write(text, written, to - written);
  }
}
