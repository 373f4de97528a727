package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "doctor", description = "Check each harness: its program, its store and its doors.")
final class DoctorCommand implements Callable<Integer> {
  private final Cli cli;

  DoctorCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    try (SessionControl control = cli.open()) {
      cli.output()
          .checkups(control.harnesses().stream().map(info -> Checkup.of(control, info)).toList());
    }
    return 0;
  }
}
