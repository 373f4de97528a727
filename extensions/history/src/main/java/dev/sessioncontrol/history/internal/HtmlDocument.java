package dev.sessioncontrol.history.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** The export as one page. All but the messages is folded, by elements that need no script. */
public record HtmlDocument(Writer out) implements Document {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html>
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      """;

  private static final int GLIMPSE = 120;

  /** Arguments longer than this are shown as they are stored, and not by name. */
  private static final int LONGEST_PARSED = 256 * 1024;

  @Override
  public void begin(SessionRow row) throws IOException {
    out.write(HEAD);
    element("title", Wording.title(row));
    try (InputStream style = HtmlDocument.class.getResourceAsStream("export.css")) {
      out.append("\n<style>\n").append(new String(requireNonNull(style).readAllBytes(), UTF_8));
    }
    out.write("</style>\n</head>\n<body>\n<header>");
    element("h1", Wording.title(row));
    list(Wording.facts(row));
    out.write("</header>\n<main>\n");
  }

  @Override
  public void add(SessionEntry entry) throws IOException {
    if (entry.kind().isMessage()) {
      message(entry);
    } else if (!Wording.isStandIn(entry)) {
      folded(entry);
    }
    if (entry.notice().isPresent()) {
      element("aside", entry.notice().get().message());
    }
    out.write('\n');
  }

  @Override
  public void end() throws IOException {
    out.write("</main>\n</body>\n</html>\n");
    out.flush();
  }

  private void message(SessionEntry entry) throws IOException {
    out.write(
        "<article class=\"" + entry.kind().wireName() + "\"><h2>" + Wording.label(entry) + " ");
    StringJoiner about = new StringJoiner(" · ");
    entry.model().map(Wording::name).ifPresent(about::add);
    entry.time().map(Wording::time).ifPresent(about::add);
    element("small", about.toString());
    out.write("</h2><div dir=\"auto\">");
    HtmlText.writeProse(out, entry.text());
    out.write("</div></article>");
  }

  private void folded(SessionEntry entry) throws IOException {
    Map<String, String> arguments = arguments(entry);
    String start = arguments.values().stream().findFirst().orElse(entry.text());
    out.write("<details class=\"" + entry.kind().wireName() + "\"><summary>");
    String tool = entry.tool().map(Wording::name).orElse("Tool");
    element(
        "b",
        switch (entry.kind()) {
          case TOOL_CALL -> tool;
          case TOOL_RESULT -> tool + " result";
          default -> Wording.label(entry);
        });
    out.write(' ');
    element(
        "span", Text.oneLine(start.substring(0, Math.min(start.length(), 10 * GLIMPSE)), GLIMPSE));
    out.write("</summary>");
    if (arguments.isEmpty()) {
      element("div", entry.text());
    } else {
      list(arguments);
    }
    out.write("</details>");
  }

  /** Returns a call's arguments by name, with a string as its text; none if they are no object. */
  private static Map<String, String> arguments(SessionEntry entry) {
    Map<String, String> arguments = new LinkedHashMap<>();
    if (entry.kind() == SessionEntry.Kind.TOOL_CALL && entry.text().length() <= LONGEST_PARSED) {
      try {
        if (JsonValues.parse(entry.text().getBytes(UTF_8)) instanceof Map<?, ?> members) {
          members.forEach(
              (name, value) ->
                  arguments.put(
                      String.valueOf(name),
                      value instanceof String text ? text : JsonValues.write(value)));
        }
      } catch (MalformedJson e) {
        // Some tools take plain text, such as a patch.
      }
    }
    return arguments;
  }

  private void list(Map<String, String> values) throws IOException {
    out.write("<dl>");
    for (Map.Entry<String, String> value : values.entrySet()) {
      element("dt", value.getKey());
      element("dd", value.getValue());
    }
    out.write("</dl>");
  }

  private void element(String name, String text) throws IOException {
    out.write("<" + name + ">");
    HtmlText.write(out, text);
    out.write("</" + name + ">");
  }
}
