package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CliTest extends OnMemoryHarnesses {
  @Test
  void theTableIsAlignedByDisplayWidthAndHasNoControlCharacter() {
    assertThat(run("list")).isZero();

    assertThat(out.replaceAll("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d", "yyyy-mm-dd hh:mm").lines())
        .containsExactly(
            "HARNESS  ID      UPDATED           TITLE          FOLDER",
            "codex    first   yyyy-mm-dd hh:mm  日本語 title   /work/ first",
            "codex    second  yyyy-mm-dd hh:mm  plain   title  /work/ second");
    assertThat(Table.cut("日本語日本語", 6)).isEqualTo("日本…");
  }

  @Test
  void listFiltersAndPages() throws IOException {
    run("list", "--older-than", "30d", "--json");
    assertThat(jsonLines().get(0).findValuesAsText("id")).containsExactly("second");

    run("--json", "list", "--older-than", "1h", "--limit", "1");
    run(
        "--json",
        "list",
        "--older-than",
        "1h",
        "--cursor",
        jsonLines().get(0).path("next_cursor").asText());
    assertThat(jsonLines().get(0).findValuesAsText("id")).containsExactly("second");

    IntStream.range(0, 1200).forEach(n -> openClaw.add("many"));
    run("list", "--all", "--harness", "openclaw", "--state", "ALL", "--json");
    assertThat(jsonLines().get(0).path("sessions")).hasSize(1200);
  }

  @Test
  void jsonIsUtf8WhateverTheTerminal() {
    charset = US_ASCII;

    run("list", "--json");

    assertThat(out).contains("日本語");
  }

  @Test
  void listFailsOnlyIfEveryHarnessAskedDid() {
    openClaw.setReadable(false);
    assertThat(run("list")).isZero();
    assertThat(err).startsWith("problem: openclaw: ");
    assertThat(run("list", "--harness", "openclaw")).isOne();

    codex.setReadable(false);
    assertThat(run("list")).isOne();
  }

  @Test
  void aBatchPrintsALineForEachIdAndExitsWithTheFirstError() throws IOException {
    codex.setActivity(second, Activity.BUSY);

    assertThat(run("delete", "codex", "absent", "first", "second", "--yes", "--json")).isEqualTo(2);

    assertThat(jsonLines())
        .extracting(
            line ->
                line.path("session").asText() + " " + line.at("/error/reason").asText("deleted"))
        .containsExactly("absent NOT_FOUND", "first deleted", "second IN_USE");
    assertThat(err).isEmpty();
    assertThat(run("delete", "codex", "second", "--yes", "--when-busy", "stop")).isZero();
  }

  @Test
  void aDeleteShowsItsPlanAndNeedsAYes() {
    codex.add(
        SessionRow.builder(SessionRef.of(HarnessId.CODEX, "child"), Instant.EPOCH)
            .parent(first)
            .build());

    assertThat(run("delete", "codex", "first")).isEqualTo(2);
    assertThat(err).contains("Add --yes");
    for (String answer : List.of("", "\n", "no\n", "yeah\n")) {
      type(answer);
      assertThat(run("delete", "codex", "first")).isOne();
    }
    assertThat(run("delete", "codex", "first", "--dry-run", "--yes")).isZero();
    assertThat(codex.row(first)).isPresent();

    type("Y\r\n");
    assertThat(run("delete", "codex", "first")).isZero();
    assertThat(err)
        .containsSubsequence(
            "would delete codex first \"日本語 title\"", "also     child", "2 conversations? [y/N]");
    assertThat(out)
        .containsSubsequence(
            "deleted codex first", "proof    STORE: row, transcript gone", "also     child");
  }

  @Test
  void aDeleteDoesNoMoreThanWhatWasAgreed() {
    typed =
        new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            codex.add(
                SessionRow.builder(SessionRef.of(HarnessId.CODEX, "born meanwhile"), Instant.EPOCH)
                    .parent(first)
                    .build());
            return super.read(buffer, offset, length);
          }
        };

    assertThat(run("delete", "codex", "first")).isOne();
    assertThat(err).contains("STALE");
    assertThat(codex.row(first)).isPresent();
  }

  @Test
  void startingAfreshAsksAndStartingAnewDoesNot() {
    SessionRef chat = openClaw.add("chat");

    assertThat(run("new", "openclaw")).isZero();
    assertThat(run("new", "openclaw", chat.id())).isEqualTo(2);
    assertThat(run("reset", "openclaw", chat.id())).isEqualTo(2);
    assertThat(run("reset", "openclaw", chat.id(), "--yes")).isZero();
    assertThat(out).contains("revision 1");
  }

  @Test
  void aProgressBarIsDrawnOnlyOnATerminalAndIsCleared() {
    run("archive", "codex", "first", "second");
    assertThat(err).isEmpty();

    type("");
    run("unarchive", "codex", "first", "second");
    assertThat(err).contains("\runarchive [############------------] 1/2").endsWith(" \r");
  }

  @Test
  void aTitleIsOnlyText(@TempDir Path folder) throws IOException {
    for (String title :
        List.of(
            "@" + Files.writeString(folder.resolve("arguments"), "--help"),
            "--json",
            "${user.home} %n")) {
      assertThat(run("rename", "codex", "first", "--", title)).isZero();
      assertThat(codex.row(first).flatMap(SessionRow::title)).contains(title);
    }
    assertThat(run("rename", "codex", "first", "caf\uFFFD\uFFFD")).isEqualTo(2);
    assertThat(err).contains("locale");
  }

  @Test
  void aFailureSaysWhatStateThingsAreIn() {
    codex.misbehave(DoorFault.FAILS_HALFWAY);

    assertThat(run("archive", "codex", "first")).isOne();
    assertThat(out).isEmpty();
    assertThat(err)
        .containsSubsequence(
            "error: codex first: ", "row active, transcript archived", "DOOR_FAILED", "PARTIAL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lis                               | 2 | Did you mean list?
          list --limt 3                     | 2 | Did you mean --limit?
          list --limit 0                    | 2 | limit must be at least 1
          list --limit 1 --all              | 2 | not both
          list --older-than 30              | 2 | is not a time such as
          list --base-url http://127.0.0.1  | 2 | exactly one --harness
          list --cursor nonsense            | 2 | cursor is not one
          archive codex                     | 2 | Missing required parameter
          archive codx a                    | 3 | There is no harness 'codx'
          archive gemini a                  | 3 | has no archive
          new codex                         | 3 | start `codex`
          doors codx                        | 3 | There is no harness 'codx'
          """)
  void misuseIsExplainedInTextAndInJson(String line, int exitCode, String words)
      throws IOException {
    assertThat(run(line.split(" ", -1))).isEqualTo(exitCode);
    assertThat(err).startsWith("error: ").contains(words);

    assertThat(run((line + " --json").split(" ", -1))).isEqualTo(exitCode);
    assertThat(jsonLines().get(0).at("/error/message").asText()).contains(words);
  }

  @Test
  void doorsShowsTheTableAndTheReasons() throws IOException {
    run("doors");
    assertThat(out.lines().skip(1).findFirst().orElseThrow())
        .matches("codex +- +- +CLI, RPC +CLI, RPC +CLI, RPC +RPC +RPC +RPC");

    run("doors", "pi");
    assertThat(out).contains("picker", "(RPC)    This tool has no adapter for pi.");

    run("doors", "codex", "--json");
    assertThat(jsonLines().get(0).at("/harnesses/0/verbs/2").toString())
        .startsWith("{\"verb\":\"archive\",\"doors\":[\"CLI\",\"RPC\"],")
        .endsWith("\"available\":true}");
  }
}
