package dev.sessioncontrol.claudecode;

import static dev.sessioncontrol.claudecode.FakeClaude.lines;
import static dev.sessioncontrol.claudecode.FakeClaude.message;
import static dev.sessioncontrol.claudecode.FakeClaude.note;
import static dev.sessioncontrol.claudecode.FakeClaude.prompt;
import static dev.sessioncontrol.claudecode.FakeClaude.write;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ClaudeCodeListingTest extends OnFakeClaude {
  private static final JsonNode GENERATED = note("ai-title", "aiTitle", "generated");
  private static final JsonNode CHOSEN = note("custom-title", "customTitle", "chosen");
  private static final JsonNode LONG_ANSWER = message("assistant", "x".repeat(200_000));

  @Test
  void theGeneratedTitleBeatsTheFirstPrompt() throws IOException {
    assertThat(title(claude.store(prompt("first"), GENERATED))).isEqualTo("generated");
  }

  @Test
  void theUsersTitleBeatsALaterGeneratedOne() throws IOException {
    assertThat(title(claude.store(prompt("first"), CHOSEN, GENERATED))).isEqualTo("chosen");
    assertThat(title(claude.store(prompt("first"), CHOSEN, LONG_ANSWER, GENERATED)))
        .isEqualTo("chosen");
  }

  @Test
  void theTitleFileBeatsTheHeadButNotTheTail() throws IOException {
    SessionRef ref = claude.store(prompt("first"), CHOSEN, LONG_ANSWER);
    write(claude.folder(ref).resolve("custom-title.json"), "{\"customTitle\":\"beside\"}");
    assertThat(title(ref)).isEqualTo("beside");
    claude.append(ref, lines(CHOSEN));
    assertThat(title(ref)).isEqualTo("chosen");
  }

  @Test
  void withNoTitleTheLastPromptThenAnOldSummaryThenTheFirstRealPromptServe() throws IOException {
    SessionRef ref =
        claude.store(
            prompt("caveat").put("isMeta", true),
            prompt("<command-name>/model</command-name>"),
            prompt("<local-command-stdout>set</local-command-stdout>"));
    assertThat(title(ref)).isEqualTo("/model");
    claude.append(ref, lines(prompt("real\nprompt")));
    assertThat(title(ref)).isEqualTo("real prompt");
    claude.append(ref, lines(note("summary", "summary", "summed up")));
    assertThat(title(ref)).isEqualTo("summed up");
    claude.append(ref, lines(note("last-prompt", "lastPrompt", "latest")));
    assertThat(title(ref)).isEqualTo("latest");
  }

  @Test
  void aTitleThatAMessageOnlyQuotesIsNoTitle() throws IOException {
    ObjectNode quoting = message("assistant", lines(CHOSEN)).set("input", CHOSEN);
    assertThat(title(claude.store(prompt("first"), quoting))).isEqualTo("first");
  }

  @Test
  void aConversationThatMovedHasItsNewFolder() throws IOException {
    SessionRef ref = claude.store(prompt("first"), note("relocated", "relocatedCwd", "/new"));
    assertThat(listed(ref).cwd()).contains("/new");
  }

  @Test
  void theBranchIsThatOfTheLastMessageThatHasOne() throws IOException {
    SessionRef ref = claude.store(prompt("first").put("gitBranch", "main"), LONG_ANSWER);
    assertThat(listed(ref).gitBranch()).contains("main");
    claude.append(ref, lines(prompt("x".repeat(5000)).put("gitBranch", "fix/é"), GENERATED));
    assertThat(listed(ref).gitBranch()).contains("fix/é");
    claude.append(ref, lines(prompt("detached").put("gitBranch", "HEAD")));
    assertThat(listed(ref).gitBranch()).isEmpty();
  }

  @Test
  void aLastPromptIsATitleWithoutTheEditorsNote() throws IOException {
    String noted = "<ide_opened_file>a.ts</ide_opened_file> why?";
    assertThat(title(claude.store(prompt("first"), note("last-prompt", "lastPrompt", noted))))
        .isEqualTo("why?");
  }

  @Test
  @Tag("stress")
  void aHugeFirstLineWithNoTitleIsARowOrAProblem() throws IOException {
    SessionRef prompted = claude.store(prompt("look").put("picture", "x".repeat(40 << 20)));
    SessionRef unprompted = claude.store(LONG_ANSWER);
    SessionRef torn = claude.store(lines(LONG_ANSWER).substring(0, 100_000) + "\n");

    assertThat(title(prompted)).isEqualTo("look");
    assertThat(listed(unprompted).title()).isEmpty();
    assertThat(page().problems()).singleElement().asString().contains(torn.id());
  }

  @Test
  void aFileReadsLikeACleanOneHoweverItWasSaved() throws IOException {
    String clean = lines(prompt("first"), GENERATED);
    String huge = "x".repeat(5_000_000);
    for (String content :
        List.of(
            clean,
            clean.strip(),
            "\uFEFF" + lines(GENERATED, prompt("first")),
            clean.replace("\n", "\r\n"),
            clean.replace("\":", "\": "),
            clean + "{\"type\":\"ai-title\",\"aiTitle\":\"half",
            clean + lines(message("assistant", huge)),
            lines(prompt(huge), GENERATED),
            lines(prompt("generated").put("picture", huge)),
            "\n" + clean + "\0\0\0\n")) {
      assertIsTheCleanRow(claude.store(content));
    }
    SessionRef invalid = claude.store("");
    Files.writeString(
        claude.transcript(invalid),
        lines(note("tag", "tag", "\u00ff\u00fe")),
        StandardCharsets.ISO_8859_1);
    claude.append(invalid, clean);
    assertIsTheCleanRow(invalid);
    assertThat(page().problems()).isEmpty();
  }

  @Test
  void whatIsNoConversationIsPassedOver() throws IOException {
    SessionRef real = claude.create("real");
    claude.store("");
    claude.store("{\"type\":\"queue-oper");
    claude.store(prompt("a subagent's task").put("isSidechain", true));
    claude.store(prompt("moved on"), note("continued-in", "continuedInSessionId", real.id()));
    write(claude.project.resolve("agent-1.jsonl"), lines(prompt("an old subagent")));
    write(claude.project.resolveSibling(".DS_Store"), "stray");
    Links.tryToCreate(claude.project.resolveSibling("loop"), Path.of("loop"));
    Links.tryToCreate(claude.project.resolveSibling("alias"), claude.project);

    assertThat(page().sessions()).extracting(SessionRow::ref).containsExactly(real);
    assertThat(page().problems()).isEmpty();
    assertThat(control.find(real)).contains(listed(real));
  }

  @Test
  void aDamagedFileIsNamedBesideTheOtherRows() throws IOException {
    SessionRef sound = claude.create("sound");
    SessionRef garbage = claude.store("not JSON\n");

    assertThat(page().sessions()).extracting(SessionRow::ref).containsExactly(sound);
    assertThat(page().problems()).singleElement().asString().contains(garbage.id());
    failure(Reason.STORE_UNREADABLE, () -> control.find(garbage));
  }

  @Test
  void aLinkThatLoopsIsNamedBesideTheOtherRows() throws IOException {
    SessionRef sound = claude.create("sound");
    Path loop = claude.transcript(claude.unknown());
    Links.create(loop, loop);

    assertThat(page().sessions()).extracting(SessionRow::ref).containsExactly(sound);
    assertThat(page().problems()).singleElement().asString().contains(loop.toString());
  }

  @Test
  void aTranscriptThatWasSavedAsOneArrayIsNamed() throws IOException {
    SessionRef array = claude.store("[\n  {\"cwd\": \"/work\", \"type\": \"user\"}\n]\n");

    assertThat(page().problems()).singleElement().asString().contains(array.id());
  }

  @Test
  void aPageOpensOnlyTheFilesThatCanBeOnIt() throws IOException {
    Files.setLastModifiedTime(claude.transcript(claude.store("damaged")), FileTime.fromMillis(0));
    for (int i = 0; i < 5; i++) {
      claude.store(prompt("newer"));
    }
    assertThat(control.list(SessionQuery.builder().limit(2).build()).problems()).isEmpty();
    assertThat(page().problems()).hasSize(1);
  }

  @Test
  void aListingRemembersAnUnchangedFileButFindDoesNot() throws IOException {
    SessionRef ref = claude.store(prompt("one"));
    FileTime time = Files.getLastModifiedTime(claude.transcript(ref));
    assertThat(title(ref)).isEqualTo("one");
    Files.setLastModifiedTime(write(claude.transcript(ref), lines(prompt("two"))), time);

    assertThat(title(ref)).isEqualTo("one");
    assertThat(control.find(ref).flatMap(SessionRow::title)).contains("two");
  }

  @Test
  void onlyAPromptAfterTheMarkUnarchives() throws IOException {
    SessionRef ref = claude.create("first");
    control.archive(ref);
    String later = "2026-07-01T00:00:00Z";
    claude.append(
        ref,
        lines(
            message("assistant", "late answer").put("timestamp", later),
            prompt("<command-name>/cost</command-name>").put("timestamp", later)));
    assertThat(listed(ref).archived()).isTrue();
    claude.append(ref, lines(prompt("go on").put("timestamp", later)));
    assertThat(listed(ref).archived()).isFalse();
  }

  @Test
  void aTranscriptHoldsWhatWasSaidAndNothingInjected() throws IOException {
    SessionRef ref =
        claude.store(
            lines(
                    prompt("<div> is my question"),
                    prompt("caveat").put("isMeta", true),
                    prompt("summary").put("isCompactSummary", true),
                    prompt("<local-command-stdout>ok</local-command-stdout>"),
                    message("assistant", "answer"))
                + """
                {"type":"user","message":{"content":[{"type":"tool_result","content":"output"}]}}
                {"type":"user","origin":{"kind":"peer"},"message":{"content":"from an agent"}}
                {"type":"assistant","message":{"model":"<synthetic>","content":"API Error"}}
                {"type":"api-request-blob","message":{"role":"user","content":"a copy"}}
                {"type":"attachment","attachment":{"type":"queued_command","prompt":"meanwhile"}}
                {"type":"user","message":{"content":[{"type":"text","text":"<system-reminder>x"},{"type":"text","text":"last"}]}}
                """);
    TranscriptPage newest = control.transcript(ref, null, 2);
    assertThat(newest.messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("last", "meanwhile");
    Instant time = Instant.parse(FakeClaude.TIME);
    assertThat(control.transcript(ref, newest.nextCursor().orElseThrow(), 2).messages())
        .containsExactly(
            TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, "answer", time),
            TranscriptMessage.of(TranscriptMessage.Role.USER, "<div> is my question", time));
  }

  private void assertIsTheCleanRow(SessionRef ref) {
    SessionRow row = listed(ref);
    assertThat(row.title()).as(ref.id()).contains("generated");
    assertThat(row.cwd()).as(ref.id()).contains(FakeClaude.CWD);
    assertThat(row.createdAt()).as(ref.id()).contains(Instant.parse(FakeClaude.TIME));
  }
}
