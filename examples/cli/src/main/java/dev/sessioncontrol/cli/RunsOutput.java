package dev.sessioncontrol.cli;

import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunsJson;
import java.nio.file.Path;
import java.util.Locale;

/** Prints the results of {@code runs}, as text or as JSON. */
record RunsOutput(Terminal terminal, boolean json) {
  void server(RunServer server) {
    if (json) {
      terminal.json(RunsJson.write(server));
      return;
    }
    terminal.print("OpenCode " + server.version().orElseThrow() + " is serving " + server.url());
    server.pid().ifPresent(pid -> detail("pid", pid));
    server.logPath().ifPresent(log -> detail("log", log));
  }

  void started(RunOutcome outcome) {
    if (json) {
      terminal.json(RunsJson.write(outcome));
      return;
    }
    Run run = outcome.run();
    terminal.print((outcome.reused() ? "already running " : "started ") + name(run));
    detail("status", status(run));
    detail("server", run.url());
    run.logPath().ifPresent(log -> detail("log", log));
    outcome.warnings().forEach(warning -> detail("warning", warning));
  }

  void stopped(Run run) {
    if (json) {
      terminal.json(RunsJson.write(run));
    } else {
      terminal.print("stopped " + name(run));
    }
  }

  void listing(RunListing listing) {
    if (json) {
      terminal.json(RunsJson.write(listing));
      return;
    }
    Table table = new Table("STATUS", "CODE", "ISSUE", "SESSION", "BRANCH", "FOLDER", "LOG");
    for (Run run : listing.runs()) {
      table.add(
          status(run),
          run.code().orElse(""),
          run.issue().map(issue -> "#" + issue).orElse(""),
          run.session(),
          run.branch(),
          run.cwd().toString(),
          run.logPath().map(Path::toString).orElse("—"));
    }
    table.lines().forEach(terminal::print);
    if (listing.runs().isEmpty() && listing.problems().isEmpty()) {
      terminal.note("There are no runs.");
    }
    if (!listing.server().healthy() && listing.problems().isEmpty()) {
      terminal.note("No server answers at " + listing.server().url() + ".");
    }
    listing.problems().forEach(problem -> terminal.note("problem: " + problem));
  }

  private void detail(String label, Object value) {
    terminal.print(TextOutput.detail(label, value.toString()));
  }

  private static String name(Run run) {
    return run.session() + " on " + run.branch();
  }

  private static String status(Run run) {
    return run.status().name().toLowerCase(Locale.ROOT);
  }
}
