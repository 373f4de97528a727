package dev.sessioncontrol.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A generated orchestrator home, and the steps that tests on it share. */
final class FakeHome implements AutoCloseable {
  static final String SURFACE = "loopback|dm|a||";

  private static final boolean LINKED = !Platform.isWindows();

  /**
   * The home, or a link to it, since a socket's path must be short and a temporary one may not be.
   */
  final Path root;

  private final Layout layout;
  private final List<Saved> bindings = new CopyOnWriteArrayList<>();

  FakeHome(Path folder, Layout layout) throws IOException {
    this.layout = layout;
    Path home = Files.createDirectories(folder.resolve("orchestrator"));
    root =
        LINKED
            ? Links.create(
                Files.createTempDirectory(Path.of("/tmp"), "orchestrator").resolve("home"), home)
            : home;
  }

  Saved start(String profile, String surface) throws Exception {
    int number = bindings.size();
    Instant startedAt = Instant.parse("2026-03-01T10:00:00.001Z").plusSeconds(number);
    return add(new Saved(profile, surface, startedAt.toString(), "worker-" + number, null));
  }

  Saved add(Saved binding) throws Exception {
    bindings.add(binding);
    save(binding.profile());
    return binding;
  }

  void end(Saved binding, String reason) throws Exception {
    bindings.set(bindings.indexOf(binding), binding.ended(reason));
    save(binding.profile());
  }

  void use(Saved binding) throws Exception {
    bindings.set(bindings.indexOf(binding), binding.used());
    save(binding.profile());
  }

  Optional<Saved> live(String profile, String surface) {
    return history(profile, surface).stream().filter(Saved::isLive).findFirst();
  }

  List<Saved> history(String profile, String surface) {
    return bindings.stream()
        .filter(saved -> saved.profile().equals(profile) && saved.surface().equals(surface))
        .toList();
  }

  Path folder(String profile) {
    return profile.equals("default") ? root : root.resolve("profiles").resolve(profile);
  }

  Path database(String profile) {
    return folder(profile).resolve("state.db");
  }

  Path lock() {
    return root.resolve("orchestrator.lock");
  }

  void lockFor(long pid) throws IOException {
    Files.writeString(lock(), "{\n  \"pid\": " + pid + ",\n  \"executor_url\": null\n}\n");
  }

  LocalSessionControl.Builder control() {
    return LocalSessionControl.builder()
        .environment(Map.of("SUPERCODE_ORCHESTRATOR_HOME", root.toString()));
  }

  static SessionMutation.Builder on(String surface) {
    return SessionMutation.builder(HarnessId.ORCHESTRATOR).surface(surface);
  }

  static List<SessionRow> allRows(SessionControl control) {
    SessionPage page = control.list(SessionQuery.builder().state(SessionQuery.State.ALL).build());
    assertThat(page.problems()).isEmpty();
    return page.sessions();
  }

  static HarnessInfo info(SessionControl control) {
    return control.harnesses().stream()
        .filter(info -> info.id().equals(HarnessId.ORCHESTRATOR))
        .findFirst()
        .orElseThrow();
  }

  static SessionControlException resetFails(
      SessionControl control, SessionMutation.Builder mutation, Reason reason, Effect effect) {
    return Calls.failure(reason, effect, () -> control.mutate(SessionVerb.RESET, mutation.build()));
  }

  @Override
  public void close() throws IOException {
    if (LINKED) {
      Files.delete(root);
      Files.delete(root.getParent());
    }
  }

  private void save(String profile) throws Exception {
    layout.write(
        Files.createDirectories(Folders.real(folder(profile))),
        bindings.stream().filter(saved -> saved.profile().equals(profile)).toList());
  }
}
