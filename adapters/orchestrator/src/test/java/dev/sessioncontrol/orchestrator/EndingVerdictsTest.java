package dev.sessioncontrol.orchestrator;

import static dev.sessioncontrol.orchestrator.FakeHome.SURFACE;
import static dev.sessioncontrol.orchestrator.FakeHome.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdict on a reset, for each thing that can befall a surface and each answer of the door. */
class EndingVerdictsTest {
  /** The columns of the table. */
  private enum Reply {
    NAMES_THE_TARGET,
    NAMES_NONE,
    NAMES_ANOTHER,
    LOST,
    REFUSED
  }

  /**
   * The events come while the door is open: a binding starts, the live one ends for the given
   * reason, or all vanish. A failure is given by its effect. A row with no layout holds for both.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nothing                 |                | NONE    NONE    UNKNOWN UNKNOWN NONE
          vanish                  |                | PARTIAL PARTIAL PARTIAL PARTIAL PARTIAL
          reset                   |                | changed changed PARTIAL changed unchanged
          new                     |                | PARTIAL PARTIAL PARTIAL PARTIAL unchanged
          idle                    |                | PARTIAL PARTIAL PARTIAL PARTIAL unchanged
          reset start             |                | changed changed PARTIAL changed unchanged
          idle start              | BINDINGS_TABLE | PARTIAL PARTIAL PARTIAL PARTIAL unchanged
          idle start              | ROUTING_TABLE  | changed changed PARTIAL changed unchanged
          reset start reset       |                | changed PARTIAL PARTIAL PARTIAL unchanged
          reset start idle        |                | changed changed PARTIAL changed unchanged
          reset start reset start | BINDINGS_TABLE | changed PARTIAL PARTIAL PARTIAL unchanged
          reset start reset start | ROUTING_TABLE  | changed changed PARTIAL changed unchanged
          """)
  void theVerdictIs(String events, Layout only, String verdicts, @TempDir Path folder)
      throws Exception {
    for (Layout layout : only == null ? List.of(Layout.values()) : List.of(only)) {
      List<String> found = new ArrayList<>();
      for (Reply reply : Reply.values()) {
        try (FakeHome home = new FakeHome(folder.resolve(layout + "-" + reply), layout)) {
          found.add(verdict(home, layout, events, reply));
        }
      }
      assertThat(found).as("in %s", layout).containsExactly(verdicts.split(" +", -1));
    }
  }

  private static String verdict(FakeHome home, Layout layout, String events, Reply reply)
      throws Exception {
    // An earlier reset of the surface must prove and disprove nothing.
    home.end(home.start("default", SURFACE), "reset");
    Saved target = home.start("default", SURFACE);
    try (FakeDaemon daemon = new FakeDaemon(home);
        SessionControl control = home.control().build()) {
      daemon.behaviour =
          call -> {
            for (String event : events.split(" ", -1)) {
              switch (event) {
                case "nothing" -> {}
                case "vanish" -> layout.write(home.root, List.of());
                case "start" -> home.start("default", SURFACE);
                default -> home.end(call.live().orElseThrow(), event);
              }
            }
            call.send(line(reply, target));
          };
      return control.mutate(SessionVerb.RESET, on(SURFACE).build()).changed()
          ? "changed"
          : "unchanged";
    } catch (SessionControlException e) {
      assertThat(e.reason())
          .as(e.getMessage())
          .isEqualTo(
              switch (reply) {
                case LOST -> Reason.DOOR_FAILED;
                case REFUSED -> Reason.NOT_FOUND;
                default -> Reason.NOT_VERIFIED;
              });
      return e.effect().name();
    }
  }

  private static String line(Reply reply, Saved target) {
    return switch (reply) {
      case NAMES_THE_TARGET -> target.reply("reset") + "\n";
      case NAMES_NONE -> "{\"ok\":true}\n";
      case NAMES_ANOTHER ->
          new Saved("default", SURFACE, "2026-03-01T11:00:00.001Z", "worker", null).reply("reset")
              + "\n";
      case LOST -> "";
      case REFUSED -> FakeDaemon.error("no live conversation on it") + "\n";
    };
  }
}
