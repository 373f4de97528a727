package dev.sessioncontrol.gemini;

import static dev.sessioncontrol.gemini.GeminiFixture.append;
import static dev.sessioncontrol.gemini.GeminiFixture.header;
import static dev.sessioncontrol.gemini.GeminiFixture.message;
import static dev.sessioncontrol.gemini.GeminiFixture.set;
import static dev.sessioncontrol.gemini.GeminiFixture.write;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeminiStoreTest extends OnFakeGemini {
  private SessionPage page() {
    return control.list(SessionQuery.builder().build());
  }

  private List<String> titles() {
    return page().sessions().stream().map(row -> row.title().orElse("")).toList();
  }

  @Test
  void theTitleIsTheLastSummaryOrElseTheFirstRealPrompt() throws IOException {
    append(home.file(ID), header(ID), message("1", "user", "<session_context>x"));
    assertThat(page()).isEqualTo(SessionPage.builder().build());
    assertThat(control.find(REF)).isEmpty();

    append(home.file(ID), message("2", "user", "/help"), message("3", "user", "fix\nit"));
    assertThat(titles()).containsExactly("fix it");

    append(
        home.file(ID),
        set("summary", "First"),
        set("summary", "Second"),
        set("lastUpdated", "2026-02-03T04:05:06.789Z"),
        message("4", "user", "{\"$set\":{\"summary\":\"No\"}}"));
    assertThat(control.find(REF).orElseThrow())
        .returns(Optional.of("Second"), SessionRow::title)
        .returns(Optional.of(Instant.parse(GeminiFixture.START)), SessionRow::createdAt)
        .returns(Instant.parse("2026-02-03T04:05:06.789Z"), SessionRow::updatedAt);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileReadsTheSameHoweverItWasSaved(boolean legacy) throws IOException {
    JsonNode prompt = message("1", "user", "é 日本").put("extra", "BAD");
    JsonNode huge = message("2", "info", "x".repeat(5_000_000));
    JsonNode answer = message("3", "gemini", "Done.");
    Path file =
        legacy
            ? writeLegacy(
                home.file(ID).resolveSibling("session-1-abcdef01.json"), ID, prompt, huge, answer)
            : write(
                append(home.file(ID), header(ID), prompt, huge, answer),
                "{\"$set\":{\"messages\":[");
    String bytes =
        Files.readString(file, ISO_8859_1).replace("\n", "\r\n").replace("BAD", "\u00FF\u00C0");
    Files.writeString(file, "\u00EF\u00BB\u00BF" + bytes, ISO_8859_1);

    assertThat(page().problems()).isEmpty();
    assertThat(titles()).containsExactly("é 日本");
    assertThat(control.transcript(REF).messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("Done.", "é 日本");
  }

  @Test
  void whatIsDamagedIsNamedAndWhatIsStrayIsIgnored() throws IOException {
    home.create(ID, "sound");
    Path chats = home.project.resolve("chats");
    write(chats.resolve("session-1-00000000.jsonl"), "");
    write(chats.resolve("notes"), "stray");
    write(home.project.resolveSibling("stray.txt"), "stray");
    Links.tryToCreate(home.project.resolveSibling("loop"), Path.of("loop"));
    Links.tryToCreate(home.project.resolveSibling("alias"), home.project);
    Path loop = chats.resolve("session-1-11111111.jsonl");
    List<Path> unreadable = new ArrayList<>();
    if (Links.tryToCreate(loop, loop)) {
      unreadable.add(loop);
    }
    Path headless = append(chats.resolve("session-1-22222222.jsonl"), message("1", "user", "x"));
    Path misnamed = append(chats.resolve("session-1-33333333.jsonl"), header("44444444"));
    Path notAFolder = write(home.project.resolveSibling("other/chats"), "");
    unreadable.addAll(List.of(headless, misnamed, notAFolder));

    assertThat(titles()).containsExactly("sound");
    assertThat(page().problems())
        .map(problem -> problem.message().split(": ", -1)[0])
        .containsExactlyInAnyOrderElementsOf(
            unreadable.stream().map(path -> "Cannot read " + path).toList());
    assertThat(control.find(REF)).isPresent();
    failure(Reason.STORE_UNREADABLE, () -> control.find(GeminiFixture.ref("22222222-0")));
  }

  @Test
  void anOldFileBesideItsConversionIsOneConversation() throws IOException {
    writeLegacy(
        home.file(ID).resolveSibling("session-1-abcdef01.json"), ID, message("1", "user", "old"));
    home.create(ID, "converted");

    assertThat(titles()).containsExactly("converted");
  }

  @Test
  void theFolderComesFromTheMarkerOrTheRegistryAndIsNeverDecoded() throws Exception {
    String folder = "/work/a b-c/日本";
    home.create(ID, "target");
    Files.writeString(home.project.resolve(".project_root"), "\uFEFF" + folder + "\r\n");
    assertThat(control.resumeCommand(REF).cwd()).contains(folder);

    Files.delete(home.project.resolve(".project_root"));
    failure(Reason.NO_DOOR, () -> control.resumeCommand(REF));
    write(
        home.folder.resolve(".gemini/projects.json"),
        "{\"projects\":{\"" + folder + "\":\"my-work\"}}");
    assertThat(control.resumeCommand(REF).cwd()).contains(folder);

    byte[] hash = MessageDigest.getInstance("SHA-256").digest(folder.getBytes(UTF_8));
    Files.move(home.project, home.project.resolveSibling(HexFormat.of().formatHex(hash)));
    assertThat(control.resumeCommand(REF).cwd()).contains(folder);
  }

  @Test
  void subagentsAreChildren() throws IOException {
    home.create(ID, "parent");
    SessionRef child =
        home.create(
            home.project.resolve("chats/" + ID + "/child.jsonl"),
            header("child").put("kind", "subagent"),
            "look");

    assertThat(titles()).containsExactly("parent");
    assertThat(control.list(SessionQuery.builder().children(true).build()).sessions())
        .contains(control.find(child).orElseThrow());
    assertThat(control.find(child).flatMap(SessionRow::parent)).contains(REF);
    failure(Reason.NO_DOOR, () -> control.resumeCommand(child));
  }

  @Test
  void resumeLeadsToTheHomeThatWasRead() throws IOException {
    home.create(ID, "target");
    assertThat(control.resumeCommand(REF))
        .returns(List.of("--resume", ID), ResumeCommand::arguments)
        .returns(Map.of(), ResumeCommand::environment);

    home.environment.put("GEMINI_CLI_HOME", home.bin.toString());
    for (Path given : List.of(home.folder, home.folder.resolve(".gemini"))) {
      try (SessionControl other = home.builder().home(HarnessId.GEMINI, given).build()) {
        assertThat(other.resumeCommand(REF).environment())
            .isEqualTo(Map.of("GEMINI_CLI_HOME", home.folder.toString()));
      }
    }
    try (SessionControl elsewhere = home.open()) {
      assertThat(elsewhere.find(REF)).isEmpty();
    }
  }
}
