package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Makes one listing. It asks each server, and each folder on it, once. */
public final class Lister {
  private record Place(URI url, String dir) {}

  private final Workplace workplace;
  private final Set<String> problems = new TreeSet<>();
  private final Map<URI, Optional<String>> versions = new HashMap<>();
  private final Map<Place, Optional<Set<String>>> busy = new HashMap<>();

  public Lister(Workplace workplace) {
    this.workplace = workplace;
  }

  public RunListing list() {
    List<Run> runs = new ArrayList<>();
    for (Entry entry : workplace.state().readAll(this::report)) {
      SavedRun saved = entry.saved();
      Run run =
          saved.withStatus(
              saved.run().stoppedAt().isPresent() ? Optional.empty() : isWorking(saved));
      if (!entry.replaced()
          || run.status() == RunStatus.WORKING
          || saved.liveDriver().isPresent()) {
        runs.add(run);
      }
    }
    runs.sort(Comparator.comparing(Run::startedAt).reversed().thenComparing(Run::branch));
    RunServer server = server();
    return RunListing.of(server, runs, List.copyOf(problems));
  }

  private RunServer server() {
    ServerAddress address = workplace.address();
    return orProblem(() -> workplace.state().liveServer(address.port()))
        .filter(own -> own.address().equals(address))
        .map(SavedServer::describe)
        .orElseGet(() -> RunServer.builder(address.url()))
        .version(version(address.url()).orElse(null))
        .build();
  }

  private Optional<Boolean> isWorking(SavedRun saved) {
    Run run = saved.run();
    if (version(run.url()).isEmpty()) {
      return Optional.empty();
    }
    return saved.liveDriver().isPresent()
        ? Optional.of(true)
        : busy.computeIfAbsent(new Place(run.url(), run.cwd().toString()), this::askBusy)
            .map(ids -> ids.contains(run.session()));
  }

  private Optional<Set<String>> askBusy(Place place) {
    return orProblem(
        () -> Optional.of(workplace.client(place.url()).busy(place.dir(), workplace.step())));
  }

  private Optional<String> version(URI url) {
    return versions.computeIfAbsent(
        url, key -> orProblem(() -> workplace.client(key).versionIfListening(workplace.step())));
  }

  private <T> Optional<T> orProblem(Supplier<Optional<T>> question) {
    return RunFailures.orReport(question, this::report);
  }

  private void report(SessionControlException problem) {
    problems.add(problem.getMessage());
  }
}
