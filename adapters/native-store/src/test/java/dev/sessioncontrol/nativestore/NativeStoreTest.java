package dev.sessioncontrol.nativestore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.core.LocalSessionControl;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeStoreTest {
  private static final List<NativeMessage> MESSAGES =
      List.of(NativeMessage.user("é\n日本\u2028"), NativeMessage.assistant("ok"));

  private NativeStore store;
  @AutoClose private SessionControl control;

  @BeforeEach
  void open(@TempDir Path home) {
    Map<String, String> environment = Map.of("HOME", home.toString());
    store = NativeStore.atDefault(environment);
    control = LocalSessionControl.builder().environment(environment).build();
    assertThat(store.folder()).isEqualTo(home.resolve(".config/supercode/sessions"));
  }

  private Path file(String name) {
    return store.folder().resolve(name);
  }

  @Test
  void createsSavesAndLoadsWhereADefaultControlLooks(@TempDir Path project) {
    SessionRef ref = store.create("Title", project);
    assertThat(store.load(ref)).isEmpty();

    store.save(ref, MESSAGES);

    assertThat(store.load(ref)).isEqualTo(MESSAGES);
    assertThat(control.list(SessionQuery.builder().cwd(project).build()).sessions())
        .extracting(SessionRow::ref, SessionRow::title, row -> row.createdAt().isPresent())
        .containsExactly(tuple(ref, Optional.of("Title"), true));
  }

  @Test
  void theTranscriptHoldsOnlyWhatTheUserAndTheAgentSaid() {
    SessionRef ref = store.create("Title");
    store.save(
        ref,
        List.of(
            NativeMessage.of("system", "rules"),
            MESSAGES.get(0),
            NativeMessage.of("tool", "output"),
            MESSAGES.get(1)));
    control.archive(ref);

    assertThat(control.transcript(ref).messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("ok", MESSAGES.get(0).text());
  }

  @Test
  void anArchivedConversationIsSavedInPlaceAndADeletedOneIsNotBroughtBack() {
    SessionRef ref = store.create("Title");
    control.archive(ref);
    store.save(ref, MESSAGES);
    assertThat(store.load(ref)).isEqualTo(MESSAGES);
    assertThat(control.archive(ref).changed()).isFalse();

    control.delete(ref);

    assertThat(
            assertThrows(SessionControlException.class, () -> store.save(ref, MESSAGES)).reason())
        .isEqualTo(Reason.NOT_FOUND);
    assertThat(assertThrows(SessionControlException.class, () -> store.load(ref)).reason())
        .isEqualTo(Reason.NOT_FOUND);
  }

  @Test
  void whatIsNotKnownHereSurvivesASaveAndARename() throws IOException {
    SessionRef ref = store.save("a", "old", List.of());
    String call =
        "{\"role\":\"assistant\",\"content\":null,\"tool_calls\":[{\"id\":\"1\"}],\"cost\":0.10}";
    Files.writeString(file("a.jsonl"), call);
    Files.writeString(
        file("a.meta.json"),
        "{\"name\":\"a\",\"full_bytes\":18446744073709551615,\"later\":{\"x\":1}}");

    store.save(ref, store.load(ref));
    control.rename(ref, "new");

    assertThat(file("a.jsonl")).hasContent(call);
    assertThat(file("a.meta.json"))
        .content()
        .contains("\"full_bytes\":18446744073709551615,\"later\":{\"x\":1}", "\"title\":\"new\"");
  }

  @Test
  void filesReadTheSameHoweverTheyWereSaved() throws IOException {
    SessionRef ref = store.save("a", "é", MESSAGES);
    Files.writeString(
        file("a.jsonl"), "\uFEFF" + Files.readString(file("a.jsonl")).replace("\n", "\r\n\r\n"));
    Files.writeString(
        file("a.meta.json"),
        Files.readString(file("a.meta.json")).replace(",", ",\r\n  "),
        StandardCharsets.UTF_16);

    assertThat(store.load(ref)).isEqualTo(MESSAGES);
    assertThat(control.find(ref).flatMap(SessionRow::title)).contains("é");
  }

  @Test
  void aLineThatIsNoMessageIsNamedAndNeverQuoted() throws IOException {
    SessionRef ref = store.save("a", "Title", MESSAGES);
    Files.writeString(
        file("a.jsonl"), "{\"role\":\"user\",\"content\":\"a secret", StandardOpenOption.APPEND);

    assertThatThrownBy(() -> store.load(ref))
        .hasMessageContaining("line 3 is not a message")
        .hasMessageNotContaining("secret");
  }

  @Test
  void aDamagedMetaIsListedWithAProblemAndIsNeverOverwritten() throws IOException {
    SessionRef ref = store.save("a", "Title", MESSAGES);
    store.save("b", "Sound", MESSAGES);
    Files.writeString(file("a.meta.json"), "{\"title\":\"Tit");
    Files.writeString(file("stray.txt"), "stray");

    SessionPage page = control.list(SessionQuery.builder().build());
    assertThat(page.sessions()).hasSize(2);
    assertThat(page.problems()).singleElement().asString().contains("a.meta.json");
    assertThatThrownBy(() -> control.rename(ref, "new")).hasMessageContaining("Mend or remove it");
    assertThat(file("a.meta.json")).hasContent("{\"title\":\"Tit");
    assertThat(control.delete(ref).changed()).isTrue();
  }

  /** Windows-1252, a character that was cut short, an overlong form and an encoded surrogate. */
  @ParameterizedTest
  @ValueSource(strings = {"e9", "e697", "c0af", "eda080"})
  void bytesThatAreNotUtf8AreNeverRewritten(String hex) throws IOException {
    SessionRef ref = store.save("a", "Title", MESSAGES);
    String bytes = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
    String meta = "{\"title\":\"Title\",\"note\":\"caf" + bytes + "\"}";
    Files.writeString(file("a.meta.json"), meta, ISO_8859_1);

    assertThatThrownBy(() -> control.rename(ref, "new"))
        .hasMessageContainingAll("a.meta.json", "not valid UTF-8");
    assertThatThrownBy(() -> store.save("a", "new", MESSAGES))
        .hasMessageContainingAll("a.meta.json", "not valid UTF-8");
    SessionPage page = control.list(SessionQuery.builder().build());
    assertThat(page.sessions()).extracting(SessionRow::title).containsExactly(Optional.of("Title"));
    assertThat(page.problems()).singleElement().asString().contains("not valid UTF-8");
    store.save(ref, MESSAGES);
    control.archive(ref);

    assertThat(file("archived/a.meta.json")).content(ISO_8859_1).isEqualTo(meta);
  }

  @Test
  void aMessageThatASaveWouldGarbleIsNotLoaded() throws IOException {
    SessionRef ref = store.save("a", "Title", MESSAGES);
    Files.writeString(
        file("a.jsonl"),
        NativeMessage.user("café").toJson(),
        ISO_8859_1,
        StandardOpenOption.APPEND);

    assertThatThrownBy(() -> store.load(ref)).hasMessageContaining("line 3 is not valid UTF-8");
  }

  @Test
  void aReplacementCharacterThatWasReallyStoredIsText() {
    List<NativeMessage> messages = List.of(NativeMessage.user("caf\uFFFD"));
    SessionRef ref = store.save("a", "caf\uFFFD", messages);

    assertThat(control.rename(ref, "new").changed()).isTrue();
    assertThat(store.load(ref)).isEqualTo(messages);
  }

  @Test
  void halfOfASurrogatePairIsRefusedInWords() throws IOException {
    SessionRef ref = store.save("a", "Title", MESSAGES);
    String meta = "{\"note\":\"\\ud83d\"}";
    Files.writeString(file("a.meta.json"), meta);

    assertThatThrownBy(() -> control.rename(ref, "new"))
        .hasMessageContaining("half of a surrogate pair")
        .hasMessageNotContaining("repeat");
    assertThat(file("a.meta.json")).hasContent(meta);
  }

  @Test
  void anOldStyleNameGivesTheTimeOfCreation() throws IOException {
    store.create("creates the folder");
    Files.writeString(file("tag-1700000000000001.meta.json"), "{}");

    assertThat(
            control
                .find(SessionRef.of(HarnessId.SUPERCODE, "tag-1700000000000001"))
                .flatMap(SessionRow::createdAt))
        .contains(Instant.parse("2023-11-14T22:13:20.000001Z"));
  }

  private void assertADeleteIsStaleAfter(Executable meanwhile) throws Throwable {
    SessionRef ref = store.save("a", "first", MESSAGES);
    SessionMutation planned =
        SessionMutation.builder(ref)
            .expecting(control.plan(SessionVerb.DELETE, SessionMutation.of(ref)))
            .build();
    meanwhile.execute();

    assertThat(
            assertThrows(
                    SessionControlException.class,
                    () -> control.mutate(SessionVerb.DELETE, planned))
                .reason())
        .isEqualTo(Reason.STALE);
  }

  @Test
  void aPlanIsStaleOnceTheNameIsAnotherConversations() throws Throwable {
    assertADeleteIsStaleAfter(
        () -> {
          control.delete(SessionRef.of(HarnessId.SUPERCODE, "a"));
          store.save("a", "second", MESSAGES);
        });
  }

  @Test
  void aPlanIsStaleOnceATurnHasReachedOnlyTheJournal() throws Throwable {
    assertADeleteIsStaleAfter(() -> Files.writeString(file("a.journal.jsonl"), "{}\n"));
  }

  @Test
  void aConversationOfALaterFormatIsNeitherLoadedNorSavedAndHidesNoOther() throws IOException {
    SessionRef later = store.save("a", "Later", MESSAGES);
    SessionRef known = store.save("b", "Known", MESSAGES);
    Files.writeString(file("a.meta.json"), "{\"format_version\":3}");

    assertThatThrownBy(() -> store.load(later)).hasMessageContaining("format 3");
    assertThatThrownBy(() -> store.save(later, List.of())).hasMessageContaining("format 3");
    assertThat(file("a.jsonl")).isNotEmptyFile();
    SessionPage page = control.list(SessionQuery.builder().build());
    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(known);
    assertThat(page.problems()).singleElement().asString().contains("a.meta.json", "format 3");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no mode bits")
  void aSaveKeepsWhoMayReadTheTranscript() throws IOException {
    SessionRef ref = store.save("a", "Title", List.of());
    Files.setPosixFilePermissions(file("a.jsonl"), PosixFilePermissions.fromString("rw-------"));

    store.save(ref, MESSAGES);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file("a.jsonl"))))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "../a", "a/b", "a\\b", "a\0", " a", "a.events", "a.v2"})
  void aNameThatCouldReachOtherFilesIsRefused(String name) {
    assertThat(
            assertThrows(SessionControlException.class, () -> store.save(name, "Title", MESSAGES))
                .reason())
        .isEqualTo(Reason.BAD_ARGUMENT);
  }
}
