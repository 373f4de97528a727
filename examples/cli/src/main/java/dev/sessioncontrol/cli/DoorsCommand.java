package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionVerb;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "doors", description = "Show how each verb is done, or why it cannot be.")
final class DoorsCommand implements Callable<Integer> {
  private final Cli cli;

  @Parameters(
      arity = "0..1",
      paramLabel = "HARNESS",
      description = "Show one harness, with reasons.")
  private @Nullable String harness;

  DoorsCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    try (SessionControl control = cli.open()) {
      if (harness == null) {
        cli.output().harnesses(control.harnesses());
      } else {
        cli.output().harness(infoOf(control, Converters.harness(harness)));
      }
    }
    return 0;
  }

  /** Describes a harness that is known, whether or not this tool has its adapter. */
  static HarnessInfo infoOf(SessionControl control, HarnessId id) {
    return control.harnesses().stream()
        .filter(info -> info.id().equals(id))
        .findFirst()
        .orElseGet(() -> withoutAdapter(control, id));
  }

  private static HarnessInfo withoutAdapter(SessionControl control, HarnessId id) {
    HarnessInfo.Builder info =
        HarnessInfo.builder(id).allClosed("This tool has no adapter for " + id + ".");
    for (SessionVerb verb : SessionVerb.values()) {
      try {
        info.doors(verb, control.doors(id, verb));
      } catch (SessionControlException e) {
        if (e.reason() != Reason.NO_DOOR) {
          throw e;
        }
        info.closed(verb, e.getMessage());
      }
    }
    return info.build();
  }
}
