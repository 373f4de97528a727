package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The verbs and the listings, against real OpenCode: through a given server and a private one. */
class OpenCodeIT extends OpenCodeVerbs {
  @Override
  RealOpenCode install(Path folder) throws IOException {
    return new RealOpenCode(folder);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyVerbWorksThroughTheJar(boolean given) throws Exception {
    SessionRef session = openCode.create("hello");
    lab.environment.put("OPENCODE_SERVER_PASSWORD", OpenCodeClient.PASSWORD);
    List<String> server =
        given ? List.of("--base-url", openCode.server().url.toString()) : List.of();
    Function<String, String[]> words =
        line ->
            Stream.concat(Stream.of(line.split(" ", -1)), server.stream()).toArray(String[]::new);

    String created = lab.cliJson(words.apply("new opencode")).path("session").asText();
    assertThat(
            lab.cliJson(words.apply("list --harness opencode"))
                .at("/sessions")
                .findValuesAsText("id"))
        .containsExactly(created, session.id());
    lab.cliJson(words.apply("rename opencode " + session.id() + " née"));
    assertThat(openCode.ownListing().get(session.id()).path("title").asText()).isEqualTo("née");
    lab.cliJson(words.apply("archive opencode " + session.id()));
    assertThat(openCode.stored(session)).isEqualTo(Stored.ARCHIVED);
    lab.cliJson(words.apply("unarchive opencode " + session.id()));
    assertThat(openCode.stored(session)).isEqualTo(Stored.ACTIVE);
    lab.cliJson(words.apply("delete opencode " + session.id() + " --yes"));

    assertThat(
            Lab.parse(
                    lab.run(openCode.program, "session", "list", "--pure", "--format", "json")
                        .succeeded()
                        .out())
                .findValuesAsText("id"))
        .containsExactly(created);
  }
}
