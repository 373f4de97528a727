package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.spi.Deadline;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Ends the server that was started from this state folder, and never another. */
public record Shutdown(Workplace workplace) {
  /** Returns the server that was ended, or nothing if none ran. */
  public Optional<RunServer> stopServer(boolean force) {
    return workplace.underServerLock(
        deadline -> {
          Optional<SavedServer> own = workplace.state().liveServer(workplace.address().port());
          if (own.isEmpty()) {
            checkNoOtherAnswers(deadline);
          }
          return own.map(server -> stop(server, force, deadline));
        });
  }

  private void checkNoOtherAnswers(Deadline deadline) {
    URI url = workplace.address().url();
    if (workplace.connect(url, deadline).isPresent()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "The server at %s was not started from %s. End it where it was started."
              .formatted(url, workplace.stateFolder()));
    }
  }

  private RunServer stop(SavedServer server, boolean force, Deadline deadline) {
    if (force) {
      stopWorkingRuns(server, deadline);
    } else {
      checkIdle(server, deadline);
    }
    try {
      // A step of its own, since a server that hangs has used up the first.
      server.process().end(workplace.step());
      runsOn(server, unreadable -> {})
          .forEach(run -> run.liveDriver().ifPresent(driver -> driver.end(workplace.step())));
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e, Effect.UNKNOWN, "The server, or a driver, was told to end and may still run.");
    }
    return server.describe().build();
  }

  /** What cannot be told is not taken for idle. */
  private void checkIdle(SavedServer server, Deadline deadline) {
    Set<String> working = new TreeSet<>();
    try {
      RunsClient client = workplace.client(server.url(), deadline);
      // For a turn of no run, which OpenCode 1 shows only in the folder that it is asked about.
      Set<String> others = new TreeSet<>(client.busyAround(workplace.stateFolder(), deadline));
      Set<String> ofRuns = new HashSet<>();
      for (SavedRun saved : runsOn(server, Shutdown::fail)) {
        others.addAll(client.busyAround(saved.run().cwd(), deadline));
        if (client.isWorking(saved, deadline)) {
          working.add("the run of " + Text.quoted(saved.run().branch()));
          client.family(saved.run(), deadline).forEach(ofRuns::add);
        }
      }
      others.removeAll(ofRuns);
      others.forEach(id -> working.add("the conversation " + Text.quoted(id)));
    } catch (SessionControlException e) {
      throw RunFailures.after(
          e,
          Effect.NONE,
          "A run may be working, so the server is ended only by force (`runs shutdown --force`).");
    }
    if (!working.isEmpty()) {
      throw SessionControlException.of(
          Reason.IN_USE,
          "The server is working on %s. Stop that first, or end the server by force (`runs shutdown --force`)."
              .formatted(Text.excerpt(String.join(", ", working))));
    }
  }

  /** An aborted turn is stored as finished, unlike one that ends with its server. */
  private void stopWorkingRuns(SavedServer server, Deadline deadline) {
    try {
      RunsClient client = workplace.client(server.url(), deadline);
      for (SavedRun saved : runsOn(server, unreadable -> {})) {
        if (client.isWorking(saved, workplace.step())) {
          new Stopper(workplace).stop(RunSelector.of(saved.run()));
        }
      }
    } catch (SessionControlException e) {
      // Force is also for a server that does not obey, and its end is the end of every turn.
      RunFailures.throwIfCancelled(e);
    }
  }

  private List<SavedRun> runsOn(SavedServer server, Consumer<SessionControlException> unreadable) {
    return workplace.state().readAll(unreadable).stream()
        .filter(entry -> entry.run().url().equals(server.url()))
        .map(Entry::saved)
        .toList();
  }

  private static void fail(SessionControlException unreadable) {
    throw unreadable;
  }
}
