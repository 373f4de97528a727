package dev.sessioncontrol.history.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.internal.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** What the exports for people call things, and how they show a character that has no shape. */
final class Wording {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final char FIRST_CONTROL_PICTURE = '\u2400';
  private static final int LONGEST_NAME = 200;

  private Wording() {}

  static String title(SessionRow row) {
    return name(row.title().orElse(row.ref().id()));
  }

  /** Returns what is known of a conversation, by label. */
  static Map<String, String> facts(SessionRow row) {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("Harness", row.ref().harness().value());
    facts.put("Id", row.ref().id());
    row.ref().profile().ifPresent(profile -> facts.put("Profile", profile));
    row.cwd().ifPresent(folder -> facts.put("Folder", folder));
    row.gitBranch().ifPresent(branch -> facts.put("Branch", branch));
    row.model().ifPresent(model -> facts.put("Model", model));
    row.createdAt().ifPresent(time -> facts.put("Started", time(time)));
    facts.put("Last used", time(row.updatedAt()));
    facts.replaceAll((label, value) -> name(value));
    return facts;
  }

  static String label(SessionEntry entry) {
    if (isStandIn(entry)) {
      return "Not read";
    }
    return switch (entry.kind()) {
      case USER -> "User";
      case ASSISTANT -> "Assistant";
      case REASONING -> "Reasoning";
      case TOOL_CALL -> "Tool call";
      case TOOL_RESULT -> "Tool result";
      case CONTEXT -> "Context";
      case COMPACTION -> "Compaction";
    };
  }

  /** Returns whether an entry's text is only its notice. */
  static boolean isStandIn(SessionEntry entry) {
    return Omissions.notice(entry, Notice.UNREADABLE).isPresent();
  }

  static String time(Instant time) {
    try {
      return TIME.format(time);
    } catch (DateTimeException e) {
      // A damaged store may hold a time that no calendar reaches.
      return time.toString();
    }
  }

  /** Returns a name from a store as one short line. */
  static String name(String text) {
    return visible(Text.oneLine(text, LONGEST_NAME));
  }

  /** Returns text with line feeds for line ends, and a symbol for each other control but a tab. */
  static String visible(String text) {
    if (text.chars().noneMatch(Wording::isHidden)) {
      return text;
    }
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '\r') {
        shown.append(text.startsWith("\n", i + 1) ? "" : "\n");
      } else if (isHidden(next)) {
        shown.append(next < ' ' ? (char) (FIRST_CONTROL_PICTURE + next) : '\uFFFD');
      } else {
        shown.append(next);
      }
    }
    return shown.toString();
  }

  private static boolean isHidden(int character) {
    return character != '\n' && character != '\t' && Text.isUnprintable(character);
  }
}
