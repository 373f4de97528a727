package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pane of a session, reads it and types in it.
 *
 * @param settling how long an agent is given to answer a command
 */
record Panes(
    Database database,
    Tmux tmux,
    Processes processes,
    Duration timeout,
    Duration settling,
    Lock typing) {
  private static final int MOST_LINES = 10_000;
  private static final int LONGEST_COMMAND = 65_536;
  private static final int LINES_AFTER_COMMAND = 100;

  static @Nullable String socketOf(Registered entry) {
    return entry.pane() == null ? null : entry.pane().socket();
  }

  /**
   * Lists a server's panes. With no server or no tmux the list is empty; other failures are thrown.
   */
  static List<Pane> listIfAny(Tmux tmux, @Nullable String socket) {
    try {
      return tmux.panes(socket);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.UNREACHABLE && e.reason() != Reason.NOT_INSTALLED) {
        throw e;
      }
      return List.of();
    }
  }

  /**
   * Picks a session's pane from a listing. A session with no recorded pane is matched by name,
   * unless the tmux session of that name holds another session's pane.
   */
  static Optional<Pane> pick(Registered entry, List<Pane> listed, List<Registered> registry) {
    if (entry.pane() != null) {
      return listed.stream().filter(pane -> pane.ref().equals(entry.pane())).findFirst();
    }
    List<Pane> named =
        listed.stream().filter(pane -> pane.sessionName().equals(entry.session().name())).toList();
    boolean taken =
        named.stream()
            .anyMatch(pane -> registry.stream().anyMatch(other -> pane.ref().equals(other.pane())));
    return taken ? Optional.empty() : named.stream().filter(Pane::current).findFirst();
  }

  boolean hasEnded(Registered entry, Pane pane) {
    return pane.dead() || entry.session().pid().filter(pid -> !processes.isAlive(pid)).isPresent();
  }

  static int checkedLines(long lines) {
    if (lines < 1 || lines > MOST_LINES) {
      throw Checks.badArgument("lines must be from 1 to " + MOST_LINES + ", but is " + lines + ".");
    }
    return (int) lines;
  }

  PaneOutput output(Registered entry, int lines) {
    checkedLines(lines);
    return find(entry)
        .map(found -> Screen.read(tmux.capture(found.ref(), lines), lines))
        .orElse(PaneOutput.of("", null));
  }

  PaneOutput command(Registered entry, String line) {
    if (entry.session().status() == Status.STOPPED) {
      throw SupervisorErrors.notActive(entry.id(), Status.STOPPED);
    }
    if (line.length() > LONGEST_COMMAND || Text.hasControl(line)) {
      throw Checks.badArgument(
          "command must be one line of at most "
              + LONGEST_COMMAND
              + " characters, with no tab or other control character, since those would act as"
              + " keys.");
    }
    Deadline.after(timeout).acquire(typing, "waiting for another command to be typed");
    try {
      type(livePane(entry), line);
    } finally {
      typing.unlock();
    }
    try {
      pause(settling);
      return output(entry, LINES_AFTER_COMMAND);
    } catch (SessionControlException e) {
      throw withEffect(
          Effect.PARTIAL, "The command was sent, and its output could not be read. ", e);
    }
  }

  /** Ends a session's pane, or the tmux session that it names. Returns whether there was one. */
  boolean kill(Registered entry) {
    // An adopted agent that has ended leaves its pane to the user, who may be at work in it.
    Optional<Pane> pane =
        find(entry).filter(found -> !(entry.wasAdopted() && hasEnded(entry, found)));
    if (entry.pane() == null) {
      pane.ifPresent(tmux::killSession);
    } else {
      pane.ifPresent(found -> tmux.killPane(found.ref()));
    }
    return pane.isPresent();
  }

  private Optional<Pane> find(Registered entry) {
    return entry.session().origin() == Origin.NATIVE
        ? Optional.empty()
        : pick(entry, listIfAny(tmux, socketOf(entry)), database.sessions());
  }

  private PaneRef livePane(Registered entry) {
    Pane pane =
        find(entry)
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.UNREACHABLE,
                        "Session "
                            + Text.quoted(entry.session().name())
                            + " has no pane in tmux, so nothing was typed."));
    // Where an agent has ended, a shell may be waiting, and would run the line.
    if (hasEnded(entry, pane)) {
      throw SupervisorErrors.notActive(entry.id(), Status.STOPPED);
    }
    return pane.ref();
  }

  private void type(PaneRef pane, String line) {
    try {
      tmux.write(pane, line.isEmpty() ? "\r" : line, !line.isEmpty());
    } catch (SessionControlException e) {
      throw e.reason() == Reason.TIMED_OUT || e.reason() == Reason.CANCELLED
          ? withEffect(Effect.UNKNOWN, "The line may have been typed. ", e)
          : e;
    }
    if (!line.isEmpty()) {
      try {
        // An agent takes an Enter that comes with a paste for a part of it.
        pause(settling.dividedBy(2));
        tmux.write(pane, "\r", false);
      } catch (SessionControlException e) {
        throw withEffect(Effect.PARTIAL, "The line was typed, and Enter may not have been. ", e);
      }
    }
  }

  private void pause(Duration time) {
    Deadline.after(timeout.plus(time)).pause(time, "waiting for the agent");
  }

  private static SessionControlException withEffect(
      Effect effect, String state, SessionControlException cause) {
    return Checks.failure(cause.reason(), effect, state + cause.getMessage(), cause);
  }
}
