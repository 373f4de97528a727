package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.internal.Processes.Running;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A tmux server and a table of processes, in memory. */
final class FakeMachine extends Processes implements Tmux {
  static final long OWN_PID = 7;

  final List<Pane> panes = new CopyOnWriteArrayList<>();
  final Map<Long, Running> processes = new ConcurrentHashMap<>();

  /** What was done to panes, such as {@code paste %1 hello}. */
  final List<String> actions = new CopyOnWriteArrayList<>();

  /** The methods of {@link Tmux} that fail, and how. */
  final Map<String, Reason> failing = new ConcurrentHashMap<>();

  volatile String screen = "";
  volatile String script = "";
  volatile Runnable afterPress = () -> {};
  volatile Runnable whileListing = () -> {};
  private final AtomicInteger made = new AtomicInteger();

  FakeMachine() {
    run(OWN_PID, 1, "java");
  }

  /** Starts a tmux session whose pane has a shell. */
  PaneRef session(String name) {
    int number = made.incrementAndGet();
    PaneRef ref = new PaneRef("socket", "%" + number, 100 + number);
    panes.add(new Pane(ref, "$" + number, name, false, true));
    run(ref.pid(), 1, "/bin/sh");
    return ref;
  }

  void run(long pid, long parent, String executable, String... arguments) {
    processes.put(pid, new Running(pid, parent, "", executable, List.of(arguments)));
  }

  /** Returns the claim that the last launch exported. */
  LaunchClaim claim() {
    Map<String, String> exported = new HashMap<>();
    Pattern.compile("(SESSION_CONTROL_\\w+)=(\\S+)")
        .matcher(script)
        .results()
        .forEach(match -> exported.put(match.group(1), match.group(2)));
    return LaunchClaim.fromEnvironment(exported).orElseThrow();
  }

  private void maybeFail(String method) {
    if (failing.containsKey(method)) {
      throw SessionControlException.of(failing.get(method), "tmux failed at " + method + ".");
    }
  }

  @Override
  public List<Pane> panes(String socket) {
    maybeFail("panes");
    List<Pane> listed = List.copyOf(panes);
    Runnable meanwhile = whileListing;
    whileListing = () -> {};
    meanwhile.run();
    if (listed.isEmpty()) {
      throw SessionControlException.of(Reason.UNREACHABLE, "no server running.");
    }
    return listed;
  }

  @Override
  public PaneRef create(String name, Path workdir, UUID launch) {
    maybeFail("create");
    return session(name);
  }

  @Override
  public void release(PaneRef pane, UUID launch, String script) {
    maybeFail("release");
    this.script = script;
  }

  @Override
  public void write(PaneRef pane, String text, boolean asPaste) {
    maybeFail(asPaste ? "paste" : "type");
    actions.add((asPaste ? "paste " : "type ") + pane.id() + " " + text);
  }

  @Override
  public void press(PaneRef pane, String key) {
    maybeFail("press");
    actions.add("press " + pane.id() + " " + key);
    afterPress.run();
  }

  @Override
  public String capture(PaneRef pane, int history) {
    maybeFail("capture");
    return screen;
  }

  @Override
  public String folderOf(PaneRef pane) {
    return "/in/pane";
  }

  @Override
  public Optional<String> folderOf(long pid) {
    return Optional.of("/outside");
  }

  @Override
  public void killPane(PaneRef pane) {
    maybeFail("kill");
    panes.removeIf(listed -> listed.ref().equals(pane));
  }

  @Override
  public void killSession(Pane member) {
    killPane(member.ref());
  }

  @Override
  public void close() {}

  @Override
  public long ownPid() {
    return OWN_PID;
  }

  @Override
  public Optional<Long> startOf(long pid) {
    return Optional.ofNullable(processes.get(pid)).map(process -> 1000L);
  }

  @Override
  public List<Running> under(Long root) {
    return processes.values().stream()
        .filter(process -> root == null || isUnder(process, root))
        .toList();
  }

  private boolean isUnder(Running process, long root) {
    return process != null
        && (process.pid() == root || isUnder(processes.get(process.parent()), root));
  }
}
