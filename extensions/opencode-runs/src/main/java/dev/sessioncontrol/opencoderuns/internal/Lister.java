package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.spi.Deadline;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Tells what runs are doing. It serves one call, and connects to each server once. */
public final class Lister {
  private final Workplace workplace;
  private final Set<String> problems = new TreeSet<>();
  private final Map<URI, Optional<RunsClient.Connection>> servers = new HashMap<>();

  public Lister(Workplace workplace) {
    this.workplace = workplace;
  }

  public RunListing list() {
    List<Run> runs = new ArrayList<>();
    for (Entry entry : workplace.state().readAll(this::report)) {
      Run run = withStatus(entry.saved());
      if (run.status() == RunStatus.WORKING) {
        noteIfWaiting(run);
        runs.add(run);
      } else if (entry.saved().liveDriver().isPresent() || (!entry.replaced() && !isGone(run))) {
        runs.add(run);
      }
    }
    runs.sort(Comparator.comparing(Run::startedAt).reversed().thenComparing(Run::branch));
    RunServer server = server();
    return RunListing.of(server, runs, List.copyOf(problems));
  }

  public Run find(RunSelector selector) {
    return withStatus(new Finder(workplace).find(selector).saved());
  }

  private RunServer server() {
    ServerAddress address = workplace.address();
    return orProblem(() -> workplace.state().liveServer(address.port()))
        .filter(own -> own.address().equals(address))
        .map(SavedServer::describe)
        .orElseGet(() -> RunServer.builder(address.url()))
        .version(connection(address.url()).map(RunsClient.Connection::version).orElse(null))
        .build();
  }

  private Run withStatus(SavedRun saved) {
    Run run = saved.run();
    return saved.with(
        ask(run, (client, deadline) -> status(saved, client, deadline))
            .orElse(run.stoppedAt().isPresent() ? RunStatus.STOPPED : RunStatus.UNKNOWN));
  }

  private static RunStatus status(SavedRun saved, RunsClient client, Deadline deadline) {
    if (client.isWorking(saved, deadline)) {
      return RunStatus.WORKING;
    }
    return client.staysStopped(saved.run(), deadline) ? RunStatus.STOPPED : RunStatus.IDLE;
  }

  /** Returns whether its conversation is known to be deleted. */
  private boolean isGone(Run run) {
    return ask(run, (client, deadline) -> client.folderOf(run.session(), deadline).isEmpty())
        .or(() -> orProblem(() -> isGoneFromDatabase(run)))
        .orElse(false);
  }

  /** Only the database of the run's own server counts, whichever this environment leads to. */
  private Optional<Boolean> isGoneFromDatabase(Run run) {
    return workplace
        .state()
        .serverAt(run.url())
        .map(SavedServer::database)
        .map(file -> new Database(file).lacks(run.session(), workplace.step()));
  }

  private void noteIfWaiting(Run run) {
    if (ask(run, (client, deadline) -> client.awaitsPermission(run, deadline)).orElse(false)) {
      problems.add(
          "The run of " + Text.quoted(run.branch()) + " waits for a permission. Attach to answer.");
    }
  }

  /** Returns the answer of a run's server, or nothing if it does not say. */
  private <T> Optional<T> ask(Run run, BiFunction<RunsClient, Deadline, T> question) {
    return connection(run.url())
        .flatMap(
            server ->
                orProblem(() -> Optional.of(question.apply(server.client(), workplace.step()))));
  }

  private Optional<RunsClient.Connection> connection(URI url) {
    return servers.computeIfAbsent(
        url, key -> orProblem(() -> workplace.connect(key, workplace.step())));
  }

  private <T> Optional<T> orProblem(Supplier<Optional<T>> question) {
    return RunFailures.orReport(question, this::report);
  }

  private void report(SessionControlException problem) {
    problems.add(problem.getMessage());
  }
}
