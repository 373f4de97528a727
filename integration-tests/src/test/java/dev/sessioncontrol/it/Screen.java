package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A command on a terminal of its own, in a private tmux server. */
final class Screen implements AutoCloseable {
  private final Lab lab;
  private final Path tmux = Lab.installed("tmux-3.6a/bin/tmux");
  private final String socket;
  private final ProcessHandle pane;
  private final ProcessHandle server;

  Screen(Lab lab, String shellLine) throws Exception {
    this(lab, shellLine, 160, 50);
  }

  Screen(Lab lab, String shellLine, int columns, int rows) throws Exception {
    this.lab = lab;
    socket = lab.home.resolveSibling("screen.sock").toString();
    // The pane outlives the command, so that a failure can be read.
    String pid =
        tmux(
            "new-session",
            "-d",
            "-x",
            Integer.toString(columns),
            "-y",
            Integer.toString(rows),
            "-P",
            "-F",
            "#{pane_pid}",
            "sh",
            "-c",
            shellLine + "; echo command ended; sleep 300");
    pane = ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
    server = pane.parent().orElseThrow();
  }

  /** Waits until the text is shown, and returns all that is. */
  String await(String text) throws Exception {
    return await(text, shown -> shown.contains(text));
  }

  /** Does the same for any condition. */
  String await(String what, Predicate<String> condition) throws Exception {
    try {
      Lab.await(
          "the screen to show " + what,
          () -> {
            String shown = shown();
            assertThat(shown).doesNotContain("command ended");
            return condition.test(shown);
          });
    } catch (AssertionError e) {
      throw new AssertionError("The screen shows:\n" + shown(), e);
    }
    return shown();
  }

  void type(String text) throws Exception {
    tmux("send-keys", "-l", "--", text);
  }

  /** Forgets all that has been shown. */
  void clear() throws Exception {
    tmux("send-keys", "-R", ";", "clear-history");
  }

  /** Returns the processes that the command has started. */
  Stream<ProcessHandle> processes() {
    return pane.descendants();
  }

  /** Presses a key, named as tmux names it. */
  void press(String key) throws Exception {
    tmux("send-keys", key);
  }

  @Override
  public void close() {
    Lab.kill(Stream.concat(pane.descendants(), Stream.of(server, pane)).toList());
  }

  private String shown() throws Exception {
    return tmux("capture-pane", "-p", "-S", "-");
  }

  private String tmux(String... arguments) throws Exception {
    return lab.run(
            tmux,
            Stream.concat(Stream.of("-S", socket, "-f", "/dev/null"), Stream.of(arguments))
                .toArray(String[]::new))
        .succeeded()
        .out();
  }
}
