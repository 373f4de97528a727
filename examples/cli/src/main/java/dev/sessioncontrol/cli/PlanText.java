package dev.sessioncontrol.cli;

import static dev.sessioncontrol.cli.TextOutput.detail;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.util.ArrayList;
import java.util.List;

/** Describes a plan to the person who is to agree to it. */
final class PlanText {
  private PlanText() {}

  static List<String> lines(SessionPlan plan) {
    String target = plan.harness() + plan.row().map(row -> " " + describe(row)).orElse("");
    List<String> lines = new ArrayList<>();
    if (plan.changes()) {
      lines.add(
          "would "
              + (plan.verb() == SessionVerb.NEW ? "start" : plan.verb().wireName())
              + " "
              + target);
      lines.add(detail("by", plan.wouldRun()));
    } else {
      lines.add("nothing to " + plan.verb().wireName() + ": " + target);
    }
    plan.affected().forEach(row -> lines.add(detail("also", describe(row))));
    plan.blockers()
        .forEach(
            blocker ->
                lines.add(detail("blocked", "by " + blocker.id() + ", which must go first")));
    if (plan.activity() == Activity.BUSY) {
      lines.add(detail("busy", "something is using it; see --when-busy"));
    }
    plan.warnings().forEach(warning -> lines.addAll(TextOutput.lines(detail("warning", warning))));
    return lines;
  }

  private static String describe(SessionRow row) {
    return row.ref().id() + row.title().map(title -> " \"" + title + "\"").orElse("");
  }
}
