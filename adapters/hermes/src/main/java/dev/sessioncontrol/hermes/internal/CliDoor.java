package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.internal.process.Capture;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs {@code hermes sessions} on one home. */
record CliDoor(ChildProcesses children, Launcher launcher, HermesVersion installed) {
  /** Hermes prints these on standard output, and exits with 0. */
  private static final Pattern REFUSAL =
      Pattern.compile("(?m)^(?:Error: .*|Session '[^']*' not found\\.)$");

  HermesHome home() {
    return launcher.home();
  }

  Optional<String> version(Deadline deadline) {
    return installed.get(deadline).map(Version::toString);
  }

  Command delete(String id) {
    return launcher.command(List.of("sessions", "delete", "--yes", "--", id));
  }

  Command rename(String id, String title) {
    // Hermes's parser would drop a bare "--" and clear the title. It trims the space again.
    return launcher.command(
        List.of("sessions", "rename", "--", id, title.equals("--") ? " --" : title));
  }

  String narrate(Command command) {
    return launcher.narrate(command);
  }

  Receipt open(Command command, BooleanSupplier halfway, Deadline deadline) {
    return children.change(command, CliDoor::receipt, halfway, deadline);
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

  /** Returns a refusal, or else the last line of output, which is where Python names an error. */
  static String lastWords(ChildProcesses.Exit exit) {
    Matcher refusal = REFUSAL.matcher(exit.stdout());
    return refusal.find()
        ? Text.excerpt(refusal.group())
        : Capture.lastLine(exit.stdout() + "\n" + exit.stderr());
  }
}
