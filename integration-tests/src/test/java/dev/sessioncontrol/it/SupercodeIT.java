package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The native store in both directions with real supercode, which is compiled from its crate. */
@Tag("supercode")
class SupercodeIT {
  private final Path program = Lab.installed("supercode-0.5.150/bin/supercode");
  @AutoClose private MockModel model;
  @AutoClose private SessionControl control;
  private Lab lab;
  private NativeStore store;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    model = new MockModel();
    lab = new Lab(folder);

    control = lab.control().build();
    store = NativeStore.atDefault(lab.environment);
  }

  @Test
  void weReadAndChangeWhatItMade() throws Exception {
    run("hello from supercode");
    SessionRow row = control.list(SessionQuery.builder().build()).sessions().get(0);
    SessionRef ref = row.ref();

    assertThat(ownListing()).containsOnlyKeys(ref.id());
    assertThat(row.title()).contains(ownListing().get(ref.id()).path("title").asText());
    assertThat(store.load(ref))
        .extracting(NativeMessage::role, NativeMessage::text)
        .contains(tuple("user", "hello from supercode"), tuple("assistant", "ok"));

    control.rename(ref, "née 日本");
    assertThat(ownListing().get(ref.id()).path("title").asText()).isEqualTo("née 日本");
    control.archive(ref);
    assertThat(ownListing().get(ref.id()).path("archived").asBoolean()).isTrue();
    assertThat(store.folder().toFile().list()).noneMatch(file -> file.startsWith(ref.id()));
    control.unarchive(ref);
    assertThat(ownListing().get(ref.id()).path("archived").asBoolean()).isFalse();

    control.delete(ref);
    try (Stream<Path> left = Files.walk(store.folder())) {
      assertThat(left.filter(Files::isRegularFile))
          .allSatisfy(file -> assertThat(file).isEmptyFile());
    }
    assertThat(ownListing()).isEmpty();
  }

  @Test
  void itReadsContinuesAndChangesWhatWeMade() throws Exception {
    SessionRef ref = store.create("ours", lab.project);
    store.save(
        ref,
        List.of(NativeMessage.user("remember the word quince"), NativeMessage.assistant("noted")));
    assertThat(ownListing().get(ref.id()).path("title").asText()).isEqualTo("ours");

    run("--last", "and again");
    assertThat(model.requests)
        .anySatisfy(request -> assertThat(request.toString()).contains("quince", "and again"));
    assertThat(store.load(ref))
        .extracting(NativeMessage::text)
        .containsSubsequence("noted", "and again", "ok");

    lab.run(program, "sessions", "archive", ref.id()).succeeded();
    assertThat(control.find(ref).orElseThrow().archived()).isTrue();
    assertThat(control.archive(ref).changed()).isFalse();
    lab.run(program, "sessions", "delete", ref.id()).succeeded();
    assertThat(control.find(ref)).isEmpty();
  }

  private void run(String... arguments) throws Exception {
    Stream<String> offline =
        Stream.of(
            "run", "--model", "mock", "--base-url", model.url() + "/v1", "--api-key", "made-up");
    lab.run(program, Stream.concat(offline, Stream.of(arguments)).toArray(String[]::new))
        .succeeded();
  }

  private Map<String, JsonNode> ownListing() throws Exception {
    Map<String, JsonNode> sessions = new HashMap<>();
    Lab.parse(lab.run(program, "sessions", "list", "--json").succeeded().out())
        .forEach(session -> sessions.put(session.path("name").asText(), session));
    return sessions;
  }
}
