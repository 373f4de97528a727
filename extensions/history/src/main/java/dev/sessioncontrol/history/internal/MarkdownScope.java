package dev.sessioncontrol.history.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a message, read as Markdown, keeps to itself: it closes its fences, and has no
 * HTML, image or definition of a link, and no heading that could pass for an entry's. In doubt it
 * does not.
 */
final class MarkdownScope {
  private static final Pattern FENCE = Pattern.compile("( *+)(`{3,}+|~{3,}+)([^`]*+)");
  private static final Pattern REACHES_OUT = Pattern.compile("```|~~~|!\\[|]:");
  private static final Pattern TAG = Pattern.compile("<\\S");
  private static final Pattern CODE_SPAN = Pattern.compile("(?<![`\\\\])`[^`|]++`(?!`)");
  private static final Pattern UNDERLINE = Pattern.compile("[\\s>]*+[=-]++\\s*+");
  private static final Pattern ENTRY_HEADING =
      Pattern.compile(
          "(?i)#\\s\\W{0,20}(user|assistant|reasoning|tool (call|result)|context|compaction|not"
              + " read)\\W{0,20}($|·)");

  private @Nullable String fence;
  private String indent = "";
  private String previous = "";
  private boolean hasTagInSpan;
  private boolean spansAreInDoubt;

  private MarkdownScope() {}

  static boolean keepsToItself(String text) {
    MarkdownScope scope = new MarkdownScope();
    return text.lines().allMatch(scope::accepts)
        && scope.fence == null
        && !(scope.hasTagInSpan && scope.spansAreInDoubt);
  }

  private boolean accepts(String line) {
    Matcher mark = FENCE.matcher(line);
    if (fence != null) {
      return acceptsInFence(line, mark, fence);
    }
    if (mark.matches()) {
      indent = mark.group(1);
      fence = mark.group(2);
      previous = "";
      return acceptsAsProse(mark.group(3));
    }
    return acceptsAsProse(line);
  }

  /** An indented fence may lie in a list and end with it, or may be no fence at all. */
  private boolean acceptsInFence(String line, Matcher mark, String opening) {
    if (mark.matches()
        && mark.group(1).equals(indent)
        && mark.group(2).startsWith(opening)
        && mark.group(3).chars().allMatch(next -> next == ' ')) {
      fence = null;
      previous = "";
      return true;
    }
    return indent.isEmpty()
        ? !line.contains(opening)
        : (line.isEmpty() || line.startsWith(indent)) && acceptsAsProse(line);
  }

  private boolean acceptsAsProse(String line) {
    boolean underlines = !previous.isBlank() && UNDERLINE.matcher(line).matches();
    previous = line;
    String outsideSpans = line.indexOf('`') < 0 ? line : CODE_SPAN.matcher(line).replaceAll("x");
    hasTagInSpan |= TAG.matcher(line).find();
    // A stray backtick, or one in a link's address, pairs the others up in another way.
    spansAreInDoubt |= outsideSpans.contains("`") || line.contains("](") || !indent.isEmpty();
    return !underlines
        && !REACHES_OUT.matcher(line).find()
        && !TAG.matcher(outsideSpans).find()
        && !ENTRY_HEADING.matcher(line).find();
  }
}
