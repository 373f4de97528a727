package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.http.Http;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses are only values here: nothing is bound or contacted. */
class SettingsTest {
  private static final String HOST = "SESSION_CONTROL_RUNS_HOST";
  private static final String PORT = "SESSION_CONTROL_RUNS_PORT";

  private static HarnessContext context(Map<String, String> environment) {
    return HarnessContext.builder(HarnessId.OPENCODE).environment(environment).build();
  }

  private static ServerAddress address(
      String hostname, Integer port, Map<String, String> environment) {
    return ServerAddress.resolve(hostname, port, context(environment));
  }

  private static Workplace settings(String hostname, Map<String, String> environment) {
    return new Workplace(
        context(environment),
        address(hostname, null, environment),
        Path.of("/state"),
        null,
        Map.of(),
        Duration.ofSeconds(1),
        new Http());
  }

  @Test
  void anOptionBeatsTheEnvironmentWhichBeatsTheDefault() {
    Map<String, String> set = Map.of(HOST, "localhost", PORT, " 5000 ");
    assertThat(address(null, null, Map.of()).url()).hasToString("http://127.0.0.1:4199");
    assertThat(address(null, null, Map.of(HOST, "", PORT, " ")).url())
        .hasToString("http://127.0.0.1:4199");
    assertThat(address(null, null, set).url()).hasToString("http://localhost:5000");
    assertThat(address("::1", 65535, set).url()).hasToString("http://[::1]:65535");
  }

  @ParameterizedTest
  @ValueSource(strings = {"abc", "80x", "0", "-1", "65536", "1.5", "99999999999"})
  void aBadPortIsAnErrorAndNoFallback(String port) {
    assertThat(
            failure(
                Reason.BAD_ARGUMENT, Effect.NONE, () -> address(null, null, Map.of(PORT, port))))
        .hasMessageContainingAll(PORT, port);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "--mdns",
        "a b",
        "localhost:80",
        "http://u:made-up@localhost",
        "localhost/x",
        "127.0.0.999",
        "[localhost]"
      })
  void aHostnameIsOnlyAHost(String hostname) {
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> address(hostname, null, Map.of())))
        .hasMessageContaining("hostname")
        .hasMessageNotContaining("made-up");
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", " LocalHost ", "::1", "[::1]", "127.0.0.1", "127.255.10.3"})
  void loopbackNeedsNoPassword(String hostname) {
    Workplace settings = settings(hostname, Map.of());
    settings.checkBind();
    assertThat(settings.address().isLoopback()).isTrue();
    assertThat(RunsClient.LOGIN.ofGeneration1(settings.context())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "::",
        "192.168.1.5",
        "128.0.0.1",
        "box.example",
        "127.0.0.1.evil",
        "localhost.example"
      })
  void anyOtherBindNeedsOne(String hostname) {
    for (Map<String, String> none :
        List.of(Map.<String, String>of(), Map.of(RunsClient.LOGIN.passwordVariable(), ""))) {
      assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, settings(hostname, none)::checkBind))
          .hasMessageContaining("OPENCODE_SERVER_PASSWORD");
    }
    settings(hostname, Map.of(RunsClient.LOGIN.passwordVariable(), "made-up")).checkBind();
  }

  @ParameterizedTest
  @CsvSource({"0.0.0.0, http://127.0.0.1:9", "::, http://[::1]:9", "10.0.0.0, http://10.0.0.0:9"})
  void aWildcardIsReachedOverLoopback(String hostname, URI reached) {
    assertThat(ServerAddress.toReach(address(hostname, 9, Map.of()).url())).isEqualTo(reached);
  }

  @ParameterizedTest
  @CsvSource({
    "/own, /xdg, /own",
    "'', /xdg, /xdg/session-control/opencode-runs",
    "'', '', /h/.local/state/session-control/opencode-runs",
    "'', relative, /h/.local/state/session-control/opencode-runs"
  })
  void theStateFolderIsTheFirstThatIsSet(String own, String xdg, Path folder) {
    String state = xdg.startsWith("/") ? Path.of(xdg).toAbsolutePath().toString() : xdg;

    assertThat(
            (Object)
                Workplace.stateFolder(
                    context(
                        Map.of(
                            "SESSION_CONTROL_RUNS_DIR",
                            own,
                            "XDG_STATE_HOME",
                            state,
                            "HOME",
                            "/h"))))
        .isEqualTo(folder.toAbsolutePath());
  }

  @Test
  void withNoHomeTheErrorNamesTheVariable() {
    assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, OpenCodeRuns.builder(Map.of())::build))
        .hasMessageContaining("SESSION_CONTROL_RUNS_DIR");
  }
}
