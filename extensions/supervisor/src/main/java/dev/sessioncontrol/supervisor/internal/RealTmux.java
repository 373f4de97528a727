package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.internal.Tmux.Pane;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns each request into tmux commands, and parses their answers. */
record RealTmux(Settings settings, SupervisorFolder folder, TmuxClient client) implements Tmux {
  private static final String FORMAT =
      "#{pane_id} #{pane_pid} #{session_id} #{pane_dead} #{window_active}#{pane_active}"
          + " #{session_name}";
  private static final Pattern LINE =
      Pattern.compile("(%\\d+) (-?\\d+) (\\$\\d+) ([01]) ([01]{2}) (.*)", Pattern.DOTALL);
  // tmux drops a paste silently if input is off, and 3.3 crashes on a dead pane.
  private static final String TAKES_NO_INPUT = "#{||:#{pane_dead},#{pane_input_off}}";
  private static final String WATCHER_OPTION = "@session-control-watcher";

  @Override
  public List<Pane> panes(@Nullable String socket) {
    return list(
        socket == null ? configuredSocket() : socket,
        null,
        List.of("list-panes", "-a", "-F", FORMAT));
  }

  @Override
  public PaneRef create(String name, Path workdir, UUID launch) {
    List<String> command =
        List.of(
            "new-session",
            "-d",
            "-P",
            "-F",
            FORMAT,
            "-s",
            name,
            "-x",
            "160",
            "-y",
            "48",
            "/bin/sh",
            folder.script("launch.sh").toString(),
            settings.tmux().path().toString(),
            channel(launch));
    try {
      return list(configuredSocket(), workdir, command).get(0).ref();
    } catch (SessionControlException e) {
      // The pane may have been made all the same. Woken, it finds no script to run, and ends.
      List<String> wake = List.of("wait-for", "-S", channel(launch));
      Cleanup.attempt(
          "waking a pane", () -> client.run(configuredSocket(), null, "", List.of(wake)));
      throw e;
    }
  }

  @Override
  public void release(PaneRef pane, UUID launch, String script) {
    String channel = channel(launch);
    String watcher =
        ShellWords.join(
            List.of(
                "exec",
                "/bin/sh",
                folder.script("watch.sh").toString(),
                folder.lease(launch).toString()));
    try {
      client.run(
          pane.socket(),
          null,
          script,
          List.of(
              // Keeps the pane after its agent has ended, so that its last output can be read.
              List.of("set-option", "-p", "-t", pane.id(), "remain-on-exit", "on"),
              // The watcher's command goes through an option: pipe-pane would expand a # or a % in
              // it.
              List.of("set-option", "-p", "-t", pane.id(), WATCHER_OPTION, watcher),
              List.of("pipe-pane", "-O", "-t", pane.id(), "#{" + WATCHER_OPTION + "}"),
              List.of("load-buffer", "-b", channel, "-"),
              List.of("wait-for", "-S", channel),
              List.of("wait-for", channel + "-taken")));
    } catch (SessionControlException e) {
      discard(pane, channel);
      throw e;
    }
  }

  /**
   * Pastes the text from a buffer. Unlike with send-keys, it is then in no argument list, is never
   * read as names of keys, and reaches this pane alone, even in copy mode or with synchronize-panes
   * on.
   */
  @Override
  public void write(PaneRef pane, String text, boolean asPaste) {
    String buffer = channel(UUID.randomUUID());
    try {
      String paste =
          "paste-buffer -d " + (asPaste ? "-p " : "") + "-b " + buffer + " -t " + pane.id();
      List<String> load = List.of("load-buffer", "-b", buffer, "-");
      checkTaken(
          pane,
          client.run(pane.socket(), null, text, List.of(load, unless(TAKES_NO_INPUT, pane, paste))),
          "input: it has ended, or its input is off");
    } catch (SessionControlException e) {
      discard(pane, buffer);
      throw e;
    }
  }

  /** A key would go to tmux's own mode, or to the other panes too, so it is then refused. */
  @Override
  public void press(PaneRef pane, String key) {
    String strays = "#{||:" + TAKES_NO_INPUT + ",#{||:#{pane_in_mode},#{pane_synchronized}}}";
    String send = "send-keys -t " + pane.id() + " " + Keys.inTmux(key);
    checkTaken(
        pane,
        client.run(pane.socket(), null, "", List.of(unless(strays, pane, send))),
        "keys: it has ended, its input is off, it is in copy mode, or synchronize-panes is on");
  }

  /** Returns a command that runs another, or prints a word if a format is true of the pane. */
  private static List<String> unless(String format, PaneRef pane, String command) {
    return List.of(
        "if-shell", "-F", "-t", pane.id(), format, "display-message -p refused", command);
  }

  private static void checkTaken(PaneRef pane, String answer, String whyNot) {
    if (!answer.isBlank()) {
      throw SessionControlException.of(
          Reason.BLOCKED, "Pane " + pane.id() + " takes no " + whyNot + ".");
    }
  }

  @Override
  public String capture(PaneRef pane, int history) {
    return run(pane, "capture-pane", "-p", "-e", "-J", "-S", "-" + history, "-t", pane.id());
  }

  @Override
  public String folderOf(PaneRef pane) {
    return run(pane, "display-message", "-p", "-t", pane.id(), "#{pane_current_path}")
        .replaceFirst("\n\\z", "");
  }

  @Override
  public void killPane(PaneRef pane) {
    run(pane, "kill-pane", "-t", pane.id());
  }

  @Override
  public void killSession(Pane member) {
    run(member.ref(), "kill-session", "-t", member.sessionId());
  }

  @Override
  public void close() {
    client.close();
  }

  private String run(PaneRef pane, String... command) {
    return client.run(pane.socket(), null, "", List.of(List.of(command)));
  }

  /**
   * Runs a command that prints panes, and parses them. An empty or malformed answer is a failure,
   * since it would otherwise pass for proof that every pane is gone.
   */
  private List<Pane> list(@Nullable String socket, @Nullable Path workdir, List<String> command) {
    String answer =
        client.run(
            socket,
            workdir,
            "",
            List.of(command, List.of("display-message", "-p", "#{socket_path}")));
    List<String> lines = answer.lines().toList();
    List<Matcher> panes =
        lines.stream().limit(Math.max(0, lines.size() - 1)).map(LINE::matcher).toList();
    if (panes.isEmpty() || !panes.stream().allMatch(Matcher::matches)) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED,
          "tmux " + command.get(0) + " gave no list of panes. It said: " + Text.quoted(answer));
    }
    String server = socket == null ? lines.get(panes.size()) : socket;
    return panes.stream()
        .map(
            line ->
                new Pane(
                    new PaneRef(server, line.group(1), Long.parseLong(line.group(2))),
                    line.group(3),
                    line.group(6),
                    line.group(4).equals("1"),
                    line.group(5).equals("11")))
        .toList();
  }

  private void discard(PaneRef pane, String buffer) {
    Cleanup.attempt("removing a tmux buffer", () -> run(pane, "delete-buffer", "-b", buffer));
  }

  private @Nullable String configuredSocket() {
    return settings.socket().map(Path::toString).orElse(null);
  }

  private static String channel(UUID id) {
    return "session-control-" + id;
  }
}
