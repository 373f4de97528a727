package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the pane of a session, tells whether its agent still runs there, and reads it. */
record Panes(Database database, Tmux tmux, Processes processes) {
  private static final int MOST_LINES = 10_000;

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

  /**
   * Looks for the panes of some sessions, and asks each server once. The sessions of a server that
   * cannot be listed are left out, and so are those outside tmux.
   */
  Map<Registered, Optional<Pane>> survey(
      List<Registered> entries,
      List<Registered> registry,
      Consumer<SessionControlException> failed) {
    Map<Optional<String>, List<Registered>> bySocket = new LinkedHashMap<>();
    for (Registered entry : entries) {
      if (entry.session().origin() == Origin.TMUX) {
        Optional<String> socket = Optional.ofNullable(socketOf(entry));
        bySocket.computeIfAbsent(socket, first -> new ArrayList<>()).add(entry);
      }
    }
    Map<Registered, Optional<Pane>> seen = new LinkedHashMap<>();
    bySocket.forEach(
        (socket, served) -> {
          try {
            List<Pane> listed = tmux.panes(socket.orElse(null));
            served.forEach(entry -> seen.put(entry, pick(entry, listed, registry)));
          } catch (SessionControlException e) {
            if (e.reason() == Reason.CANCELLED) {
              throw e;
            }
            failed.accept(e);
          }
        });
    return seen;
  }

  /**
   * Returns the wanted sessions as they are now: one whose agent has ended is stopped. Nothing is
   * stored, since that is a reap's work. Where tmux cannot be asked, the process alone tells.
   */
  List<SupervisedSession> current(Predicate<SupervisedSession> wanted) {
    List<Registered> registry = database.sessions();
    List<Registered> entries =
        registry.stream().filter(each -> wanted.test(each.session())).toList();
    Map<Registered, Optional<Pane>> seen =
        survey(
            entries.stream().filter(each -> !hasEnded(each)).toList(),
            registry,
            e -> Log.debug("Failed while looking for the sessions' panes", e));
    return entries.stream()
        .map(
            each ->
                hasEnded(each)
                        || seen.getOrDefault(each, Optional.empty()).filter(Pane::dead).isPresent()
                    ? each.stopped().build()
                    : each.session())
        .toList();
  }

  boolean hasEnded(Registered entry, Pane pane) {
    return pane.dead() || hasEnded(entry);
  }

  /** Goes by the registry and the process, without asking tmux. */
  boolean hasEnded(Registered entry) {
    SupervisedSession session = entry.session();
    return session.status() == Status.STOPPED
        || session.pid().filter(pid -> !processes.isAlive(pid)).isPresent();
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

  /** Returns the pane in which a session's agent still runs, or refuses to have it typed in. */
  PaneRef live(Registered entry) {
    if (entry.session().status() == Status.STOPPED) {
      throw SupervisorErrors.notActive(entry.id(), Status.STOPPED);
    }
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
}
