package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Capture;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds the commands that make Hermes work on one home and no other, and reads their exits. */
record HermesCli(Program program, ChildProcesses processes, HermesHome home) {

  private static final Pattern HOME_LINE =
      Pattern.compile(
          "(?m)^\\h*(?:export\\h+)?HERMES_HOME\\h*=\\h*(['\"]?)(.*?)\\1(?:\\h+#.*)?\\h*$");

  /** Hermes prints these on standard output, and exits with 0. */
  private static final Pattern REFUSAL =
      Pattern.compile("(?m)^(?:Error: .*|Session '[^']*' not found\\.)$");

  /**
   * Refuses a home that Hermes would leave for another. A cloned profile has the same ids, so
   * reading back afterwards would be too late.
   */
  static HermesCli of(HarnessProgram installed, HermesHome home) {
    HermesCli cli = new HermesCli(installed.locate(), installed.processes(), home);
    cli.checkEnvFile();
    cli.checkStickyProfile();
    return cli;
  }

  Door delete(String id) {
    return door("sessions", "delete", "--yes", "--", id);
  }

  Door rename(String id, String title) {
    // Hermes's parser would drop a bare "--" and clear the title. It trims the space again.
    return door("sessions", "rename", "--", id, title.equals("--") ? " --" : title);
  }

  /** Starts the command that carries a conversation on in a terminal. */
  ResumeCommand.Builder resume(SessionRow row) {
    return program.resume(row).arguments(withProfile("chat", "--resume=" + row.ref().id()));
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(String... arguments) {
    return home.environment().command(program, withProfile(arguments), home.folder());
  }

  /** Returns a refusal, or else the last line of output, which is where Python names an error. */
  static String lastWords(ChildProcesses.Exit exit) {
    Matcher refusal = REFUSAL.matcher(exit.stdout());
    return refusal.find()
        ? Text.excerpt(refusal.group())
        : Capture.lastLine(exit.stdout() + "\n" + exit.stderr());
  }

  private Door door(String... arguments) {
    Command command = command(arguments);
    return Door.of(
        home.environment().narrate(command),
        (halfway, deadline) -> processes.change(command, HermesCli::receipt, halfway, deadline));
  }

  private static Receipt receipt(ChildProcesses.Exit exit) {
    if (exit.code() != 0) {
      return Receipt.refused(
          Reason.DOOR_FAILED, "Hermes exited with " + exit.code() + " (" + lastWords(exit) + ").");
    }
    return REFUSAL.matcher(exit.stdout()).find()
        ? Receipt.refused(Reason.DOOR_FAILED, "Hermes refused (" + lastWords(exit) + ").")
        : Receipt.ok();
  }

  private List<String> withProfile(String... arguments) {
    return home.isReachedByFlag()
        ? Stream.concat(Stream.of("-p", home.name()), Stream.of(arguments)).toList()
        : List.of(arguments);
  }

  /** Hermes loads the file over its environment, after it has chosen the profile. */
  private void checkEnvFile() {
    Path file = home.folder().resolve(".env");
    Set<String> harmless =
        new HashSet<>(List.of(home.folder().toString(), Folders.real(home.folder()).toString()));
    boolean redirects =
        HOME_LINE
            .matcher(StoreFiles.readSettings(file))
            .results()
            .anyMatch(line -> !harmless.contains(line.group(2).replaceFirst("/$", "")));
    if (redirects) {
      throw redirectedBy(file, "Remove its HERMES_HOME line, or configure the home that it names.");
    }
  }

  /** Without the flag, Hermes trusts the variable only if it names a folder of profiles' own. */
  private void checkStickyProfile() {
    if (home.isReachedByFlag() || home.isUnderProfiles()) {
      return;
    }
    Path file = HermesHome.platformHome(home.context()).orElseThrow().resolve("active_profile");
    String sticky = StoreFiles.readSettings(file).strip();
    if (!sticky.isEmpty() && !sticky.equals(HermesHome.DEFAULT)) {
      throw redirectedBy(file, "Run `hermes profile use default` first.");
    }
  }

  private SessionControlException redirectedBy(Path file, String nextStep) {
    return SessionControlException.of(
        Reason.DOOR_FAILED,
        file + " may send Hermes to another home than " + home.folder() + ". " + nextStep);
  }
}
