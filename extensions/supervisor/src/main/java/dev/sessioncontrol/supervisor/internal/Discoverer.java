package dev.sessioncontrol.supervisor.internal;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Origin;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import dev.sessioncontrol.supervisor.internal.Processes.Running;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds running agents that the supervisor did not launch, and adds them to the registry. */
record Discoverer(
    Settings settings, Database database, Tmux tmux, Processes processes, Panes panes) {
  private static final List<String> TEMPORARY = List.of("/tmp", "/var/tmp", "/var/folders");

  /** An agent, with the pids of its own process and of each one above it. */
  private record Agent(HarnessId harness, long pid, Set<Long> lineage) {}

  DiscoveryOutcome discover() {
    // A test's throw-away home must not take hold of the agents of whoever runs the test.
    boolean scratch = isScratchHome();
    if (scratch && settings.socket().isEmpty() && settings.path("TMUX_TMPDIR").isEmpty()) {
      return DiscoveryOutcome.of(
          List.of(), "HOME is a temporary folder, so nothing of this machine was searched.");
    }
    List<Pane> listed = Panes.listIfAny(tmux, null);
    List<Registered> found = new ArrayList<>();
    for (Pane pane : listed) {
      if (!pane.dead()) {
        agentsUnder(pane.ref().pid()).stream()
            .findFirst()
            .ifPresent(agent -> found.add(inPane(agent, pane)));
      }
    }
    if (!scratch) {
      Set<Long> owners = owners(listed);
      agentsUnder(null).stream()
          .filter(agent -> Collections.disjoint(agent.lineage(), owners))
          .forEach(agent -> found.add(outside(agent)));
    }
    return DiscoveryOutcome.of(
        database.get(store -> adopt(store, found, listed)),
        scratch ? "HOME is a temporary folder, so only the given tmux server was searched." : null);
  }

  private List<SupervisedSession> adopt(
      Transaction store, List<Registered> found, List<Pane> listed) {
    List<Registered> registry = store.sessions().all();
    Set<Long> pids = new HashSet<>();
    Set<PaneRef> named = new HashSet<>();
    for (Registered entry : registry) {
      entry.session().pid().ifPresent(pids::add);
      if (entry.session().origin() == Origin.TMUX && !panes.hasEnded(entry)) {
        Panes.pick(entry, listed, registry).ifPresent(pane -> named.add(pane.ref()));
      }
    }
    List<SupervisedSession> adopted = new ArrayList<>();
    for (Registered entry : found) {
      if (!named.contains(entry.pane()) && pids.add(entry.session().pid().orElseThrow())) {
        adopted.add(store.sessions().save(entry.session(), entry.pane()));
      }
    }
    return adopted;
  }

  /**
   * Returns the processes below which an agent is not adopted as one outside tmux: each pane's, and
   * this one, which starts harnesses for its own work.
   */
  private Set<Long> owners(List<Pane> listed) {
    Set<Long> owners = new HashSet<>(Set.of(processes.ownPid()));
    listed.forEach(pane -> owners.add(pane.ref().pid()));
    for (Registered entry : database.sessions()) {
      if (entry.pane() != null) {
        owners.add(entry.pane().pid());
      }
    }
    return owners;
  }

  /** Returns the agents that no other agent started: a launcher and its child count once. */
  private List<Agent> agentsUnder(@Nullable Long root) {
    Map<Long, Running> running = new LinkedHashMap<>();
    processes.under(root).forEach(process -> running.put(process.pid(), process));
    List<Agent> agents = new ArrayList<>();
    for (Running process : running.values()) {
      Agents.recognise(process)
          .ifPresent(
              harness -> agents.add(new Agent(harness, process.pid(), lineage(process, running))));
    }
    Set<Long> pids = agents.stream().map(Agent::pid).collect(toSet());
    // A lineage starts with the agent itself.
    agents.removeIf(agent -> agent.lineage().stream().filter(pids::contains).count() > 1);
    return agents;
  }

  private static Set<Long> lineage(Running process, Map<Long, Running> running) {
    Set<Long> lineage = new HashSet<>();
    Running next = process;
    while (next != null && lineage.add(next.pid())) {
      next = running.get(next.parent());
    }
    return lineage;
  }

  private Registered inPane(Agent agent, Pane pane) {
    return new Registered(
        describe(agent, pane.sessionName(), tmux.folderOf(pane.ref())).build(), pane.ref());
  }

  private Registered outside(Agent agent) {
    String folder = processes.folderOf(agent.pid()).orElse(null);
    return new Registered(
        describe(agent, agent.harness() + "-" + agent.pid(), folder).origin(Origin.NATIVE).build(),
        null);
  }

  private static SupervisedSession.Builder describe(
      Agent agent, String name, @Nullable String folder) {
    return SupervisedSession.builder(UUID.randomUUID(), name, Instant.now())
        .status(Status.ACTIVE)
        .harness(agent.harness())
        .pid(agent.pid())
        .cwd(folder)
        .projectPath(folder);
  }

  private boolean isScratchHome() {
    Optional<Path> home = settings.path("HOME").map(AgentLauncher::real);
    return home.isEmpty()
        || Stream.concat(TEMPORARY.stream().map(Path::of), settings.path("TMPDIR").stream())
            .anyMatch(temporary -> home.get().startsWith(AgentLauncher.real(temporary)));
  }
}
