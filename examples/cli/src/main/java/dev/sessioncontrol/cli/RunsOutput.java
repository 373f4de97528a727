package dev.sessioncontrol.cli;

import dev.sessioncontrol.cli.FittedTable.Fit;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunOutcome;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunsJson;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Prints the results of {@code runs}, as text or as JSON. */
record RunsOutput(Terminal terminal, Display display, boolean json) {
  void server(RunServer server) {
    if (json) {
      terminal.json(RunsJson.write(server));
      return;
    }
    terminal.print("OpenCode " + server.version().orElseThrow() + " is serving " + server.url());
    server.pid().ifPresent(pid -> detail("pid", pid));
    server.logPath().ifPresent(log -> detail("log", log));
  }

  void shutDown(Optional<RunServer> ended) {
    if (json) {
      terminal.json(
          JsonMap.of("changed", ended.isPresent())
              .with("url", ended.map(RunServer::url))
              .with("pid", ended.flatMap(RunServer::pid)));
    } else if (ended.isEmpty()) {
      terminal.hint("No server was running.");
    } else {
      report("ended the server at " + ended.get().url());
    }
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
      report("stopped " + name(run));
    }
  }

  void removed(Run run, boolean keepsConversation) {
    if (json) {
      terminal.json(RunsJson.write(run));
      return;
    }
    report("removed the run " + name(run));
    terminal.hint("Its folder " + display.folder(run.cwd().toString()) + " and its branch stay.");
    if (keepsConversation) {
      terminal.hint("To remove its conversation: session-control trash opencode " + run.session());
    }
  }

  void logged(String line) {
    if (json) {
      terminal.json(JsonMap.of("line", line));
    } else {
      terminal.print(line.replace("\t", "    "));
    }
  }

  void listing(RunListing listing) {
    if (json) {
      terminal.json(RunsJson.write(listing));
      return;
    }
    if (display.isTerminal()) {
      fitted(listing.runs()).forEach(terminal::print);
    } else {
      whole(listing.runs()).forEach(terminal::print);
    }
    if (listing.runs().isEmpty() && listing.problems().isEmpty()) {
      terminal.hint("There are no runs.");
    }
    if (!listing.server().healthy() && listing.problems().isEmpty()) {
      terminal.note("No server answers at " + listing.server().url() + ".");
    }
    listing.problems().forEach(problem -> terminal.note("problem: " + problem));
  }

  /** A run is named by its branch, so its id gives way, unless two runs have one branch. */
  private List<Line> fitted(List<Run> runs) {
    boolean needsIds = runs.stream().map(Run::branch).distinct().count() < runs.size();
    return new FittedTable<Run>(display)
        .column("BRANCH", Fit.TEXT, Style.PLAIN, Run::branch)
        .column("STATUS", Fit.WHOLE, Style.NAME, RunsOutput::status)
        .column("ISSUE", Fit.OPTIONAL, Style.PLAIN, RunsOutput::issue)
        .column("STARTED", Fit.OPTIONAL, Style.FAINT, run -> Times.ago(run.startedAt()))
        .column("FOLDER", Fit.PATH, Style.FAINT, run -> display.folder(run.cwd().toString()))
        .column("SESSION", needsIds ? Fit.WHOLE : Fit.OPTIONAL, Style.ID, Run::session)
        .lines(runs);
  }

  private static List<String> whole(List<Run> runs) {
    Table table = new Table("STATUS", "CODE", "ISSUE", "SESSION", "BRANCH", "FOLDER", "LOG");
    for (Run run : runs) {
      table.add(
          status(run),
          run.code().orElse(""),
          issue(run),
          run.session(),
          run.branch(),
          run.cwd().toString(),
          run.logPath().map(Path::toString).orElse("—"));
    }
    return table.lines();
  }

  private void report(String success) {
    if (!terminal.isQuiet()) {
      terminal.print(success);
    }
  }

  private static String issue(Run run) {
    return run.issue().map(issue -> "#" + issue).orElse("");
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
