package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.host.internal.process.Viewer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds lines back until they overflow the screen, and only then starts the user's pager. Remarks
 * wait until that has ended, since they would be drawn over.
 */
final class Pager {
  private record Held(String line, boolean isRemark) {}

  /** What a shell exits with when it cannot run a command, and when it cannot find one. */
  private static final List<Integer> NOT_RUN = List.of(126, 127);

  private final Display display;
  private final Map<String, String> environment;
  private final Charset charset;
  private final Consumer<String> out;
  private final Consumer<String> err;
  private final List<Held> held = new ArrayList<>();
  private int rowsUsed;
  private @Nullable Viewer viewer;
  private boolean isDirect;
  private boolean wasQuit;

  Pager(
      Display display,
      Map<String, String> environment,
      Charset charset,
      Consumer<String> out,
      Consumer<String> err) {
    this.display = display;
    this.environment = environment;
    this.charset = charset;
    this.out = out;
    this.err = err;
  }

  void print(String line) {
    if (viewer != null) {
      send(viewer, line);
    } else {
      hold(new Held(line, false));
    }
  }

  void note(String line) {
    hold(new Held(line, true));
  }

  /** Returns whether the reader has left the pager, so that the rest need not be read. */
  boolean wasQuit() {
    return wasQuit;
  }

  /** Waits for the reader, and prints what is still held. Returns false if nothing was shown. */
  boolean finish() {
    boolean wasShown = viewer == null || !NOT_RUN.contains(viewer.finish());
    release();
    return wasShown;
  }

  private void hold(Held next) {
    held.add(next);
    if (isDirect) {
      release();
    } else if (viewer == null) {
      rowsUsed += 1 + Math.max(0, Table.width(Style.strip(next.line())) - 1) / display.columns();
      // The shell's prompt takes the last row.
      if (rowsUsed >= display.rows() && !next.isRemark()) {
        overflow();
      }
    }
  }

  private void overflow() {
    Viewer started = start().orElse(null);
    if (started == null) {
      isDirect = true;
      release();
      return;
    }
    viewer = started;
    held.stream()
        .filter(each -> !each.isRemark())
        .forEachOrdered(each -> send(started, each.line()));
    held.removeIf(each -> !each.isRemark());
  }

  private void release() {
    held.forEach(each -> (each.isRemark() ? err : out).accept(each.line()));
    held.clear();
  }

  private void send(Viewer to, String line) {
    wasQuit = wasQuit || !to.write((line + System.lineSeparator()).getBytes(charset));
  }

  private Optional<Viewer> start() {
    String pager = environment.getOrDefault("PAGER", "less").strip();
    if (pager.isEmpty() || pager.equals("cat")) {
      return Optional.empty();
    }
    // As for git, it is a shell's command. Plain words need no shell, and can be checked first.
    List<String> words =
        pager.matches("[\\w/.+ -]+") ? List.of(pager.split(" +", -1)) : List.of("sh", "-c", pager);
    Map<String, String> variables = new HashMap<>(environment);
    // R shows colour, and K quits on Ctrl+C, which ends this tool too. X leaves the text on screen.
    variables.put("LESS", "-RK " + environment.getOrDefault("LESS", "-FX"));
    try {
      Optional<Program> program = Program.named(environment, words.get(0));
      if (program.isEmpty() && environment.containsKey("PAGER")) {
        warn(words.get(0) + " is not on the PATH.");
      }
      return program
          .map(found -> new Command(found, words.subList(1, words.size()), variables, null))
          .map(command -> Viewer.start(command.withPathAsGiven()));
    } catch (SessionControlException e) {
      warn(e.getMessage());
      return Optional.empty();
    }
  }

  private void warn(String why) {
    held.add(new Held(Terminal.printable("warning: PAGER is not used: " + why), true));
  }
}
