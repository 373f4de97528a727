package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControl;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "doctor", description = "Check each harness: its program, its store and its doors.")
final class DoctorCommand implements Callable<Integer> {
  private final Cli cli;

  @Parameters(
      arity = "0..1",
      paramLabel = "HARNESS",
      description = "Check only this one, installed or not.")
  private @Nullable String harness;

  DoctorCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    cli.local().explainAgents();
    try (SessionControl control = cli.open()) {
      List<HarnessInfo> harnesses =
          harness == null
              ? control.harnesses()
              : List.of(DoorsCommand.infoOf(control, Converters.harness(harness)));
      cli.output().checkups(harnesses.stream().map(info -> Checkup.of(control, info)).toList());
    }
    return 0;
  }
}
