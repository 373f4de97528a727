package dev.sessioncontrol.pi.internal;

import static dev.sessioncontrol.SessionEntry.Kind.CONTEXT;
import static dev.sessioncontrol.SessionEntry.Kind.USER;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.Entries;
import dev.sessioncontrol.support.internal.conversation.ParentChain;
import dev.sessioncontrol.support.internal.conversation.PiRecords;
import dev.sessioncontrol.support.internal.conversation.RecordKeys;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the branch of a session that pi resumes. A session is a tree: its last record is the leaf,
 * and each names its parent. The first format has no parents and is one branch.
 */
final class PiTranscript extends PiRecords {
  static final RecordKeys KEYS = keys("", "");
  static final PiTranscript MEANING = new PiTranscript();

  private static final ParentChain BRANCH = new ParentChain("id", "parentId");

  /** What pi puts before the typed words, and what the user typed to have it put there. */
  private record Wrapper(Pattern blockThenWords, String sigil) {}

  private static final List<Wrapper> WRAPPERS =
      List.of(
          new Wrapper(
              Pattern.compile("(?s)(<skill name=\"([^\"]+)\"[^>]*>.*?</skill>)(?:\n\n|\\z)(.*)"),
              "/skill:"),
          // The block runs to the last closing tag, since a file may itself hold one.
          new Wrapper(
              Pattern.compile("(?s)(<file name=\"((?:[/\\\\]|\\w:)[^\n]*?)\">.*</file>)\n(.*)"),
              "@"));

  private PiTranscript() {}

  static ConversationReader open(Path file) {
    return BRANCH.reader(
        RecordLog.open(file, KEYS),
        (line, record) -> record.offer(MEANING, RecordLog.position(line)));
  }

  /** Returns the id of a prompt of the branch, where the last is number 1. */
  static Optional<String> idOfPromptFromEnd(Path file, int number, Deadline deadline) {
    List<String> ids = new ArrayList<>();
    RecordLog.Visitor untilReached =
        (line, record) -> {
          if (MEANING.title(record.preview()).isPresent()) {
            ids.add(record.preview().path("id").asText());
          }
          return ids.size() < number;
        };
    try (ConversationReader branch = BRANCH.reader(RecordLog.open(file, KEYS), untilReached)) {
      branch.read(new TranscriptCollector(null, 1), deadline);
    }
    return ids.stream().skip(number - 1L).findFirst().filter(id -> !id.isEmpty());
  }

  @Override
  protected void prompt(JsonNode message, String text, Entries entries) {
    for (Wrapper wrapper : WRAPPERS) {
      Matcher wrapped = wrapper.blockThenWords().matcher(text);
      if (wrapped.matches()) {
        String words = wrapped.group(3);
        entries
            .add(CONTEXT, wrapped.group(1))
            .add(USER, words.isBlank() ? wrapper.sigil() + wrapped.group(2) : words);
        return;
      }
    }
    entries.add(USER, text);
  }
}
