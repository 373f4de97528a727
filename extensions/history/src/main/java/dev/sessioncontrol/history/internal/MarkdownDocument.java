package dev.sessioncontrol.history.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * The export as CommonMark. A message that keeps to itself is written as it is, so that its own
 * Markdown shows. Any other text goes into a fence that it cannot close.
 */
public record MarkdownDocument(Writer out) implements Document {
  /** What has a meaning within a line. An underscore inside a word has none. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]<>&#|~]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

  @Override
  public void begin(SessionRow row) throws IOException {
    out.write("# " + plain(Wording.title(row)) + "\n\n");
    for (Map.Entry<String, String> fact : Wording.facts(row).entrySet()) {
      out.write("- " + fact.getKey() + ": " + plain(fact.getValue()) + "\n");
    }
  }

  @Override
  public void add(SessionEntry entry) throws IOException {
    StringJoiner heading = new StringJoiner(" · ").add(Wording.label(entry));
    entry.tool().map(Wording::name).ifPresent(heading::add);
    if (entry.kind().isMessage()) {
      entry.model().map(Wording::name).ifPresent(heading::add);
      entry.time().map(Wording::time).ifPresent(heading::add);
    }
    out.write((entry.kind().isMessage() ? "\n## " : "\n### ") + plain(heading.toString()) + "\n");
    String text = Wording.visible(entry.text());
    boolean isProse =
        entry.kind().isMessage()
            || entry.kind() == SessionEntry.Kind.REASONING
            || entry.kind() == SessionEntry.Kind.COMPACTION;
    if (isProse && MarkdownScope.keepsToItself(text)) {
      block("", text);
    } else if (!text.isEmpty()) {
      block("`".repeat(Math.max(3, longestRunOfBackticks(text) + 1)) + "\n", text);
    }
    if (entry.notice().isPresent() && !Wording.isStandIn(entry)) {
      out.write("\n> " + plain(Wording.name(entry.notice().get().message())) + "\n");
    }
  }

  @Override
  public void end() throws IOException {
    out.flush();
  }

  private void block(String fence, String text) throws IOException {
    out.append('\n')
        .append(fence)
        .append(text)
        .append(text.endsWith("\n") ? "" : "\n")
        .append(fence);
  }

  private static int longestRunOfBackticks(String text) {
    int longest = 0;
    int run = 0;
    for (int i = 0; i < text.length(); i++) {
      run = text.charAt(i) == '`' ? run + 1 : 0;
      longest = Math.max(longest, run);
    }
    return longest;
  }

  private static String plain(String line) {
    return MARKUP.matcher(line).replaceAll("\\\\$0");
  }
}
