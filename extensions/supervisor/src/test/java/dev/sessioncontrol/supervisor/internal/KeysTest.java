package dev.sessioncontrol.supervisor.internal;

import static dev.sessioncontrol.supervisor.PaneInput.key;
import static dev.sessioncontrol.supervisor.PaneInput.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.SupervisedSession;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class KeysTest extends OnFakeMachine {
  @Test
  void keysArePressedAndTextIsPastedInOrderWithNoEnterAdded() {
    UUID id = launch("agent").id();
    machine.screen = "answer\n";

    assertThat(
            supervisor
                .type(id, List.of(key("down"), text("Escape"), key("ctrl+c"), key("Y"), key("y")))
                .text())
        .isEqualTo("answer");

    assertThat(machine.actions)
        .containsExactly(
            "press %1 Down", "paste %1 Escape", "press %1 Ctrl-C", "press %1 Y", "press %1 y");
  }

  @Test
  void whatIsNoKeyOrWouldActAsOneIsRefused() {
    UUID id = launch("agent").id();

    for (String name : List.of("", " ", "yes", "é", "\u001b", "Ctrl-1", "Up; kill-server")) {
      assertThat(failure(Reason.BAD_ARGUMENT, () -> key(name))).hasMessageContaining("Escape");
    }
    for (String text : List.of("", "a\nb", "\u001b[A", "\uD83D")) {
      failure(Reason.BAD_ARGUMENT, () -> text(text));
    }
    failure(Reason.BAD_ARGUMENT, () -> supervisor.type(id, List.of()));
    failure(Reason.BAD_ARGUMENT, () -> supervisor.type(id, Collections.nCopies(65, key("Up"))));
    assertThat(machine.actions).isEmpty();
  }

  @Test
  void nothingFollowsAKeyThatEndsTheAgent() {
    SupervisedSession session = launch("agent");
    machine.afterPress = () -> machine.processes.remove(session.pid().orElseThrow());

    assertThat(
            failure(
                Reason.BLOCKED,
                () ->
                    supervisor.type(
                        session.id(), List.of(key("Ctrl-C"), text("rm x"), key("Enter")))))
        .returns(Effect.PARTIAL, SessionControlException::effect)
        .hasMessageStartingWith("Typed 1 of 3, up to Ctrl-C");
    assertThat(machine.actions).containsExactly("press %1 Ctrl-C");
  }
}
