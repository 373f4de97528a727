package dev.sessioncontrol.cli;

import static dev.sessioncontrol.cli.TextOutput.detail;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.util.ArrayList;
import java.util.List;

/** Describes a plan to the person who is to agree to it. */
final class PlanText {
  private PlanText() {}

  static List<String> lines(SessionPlan plan) {
    String target = plan.row().map(PlanText::name).orElse(plan.harness().value());
    List<String> lines = new ArrayList<>();
    if (plan.changes()) {
      lines.add("would " + action(plan) + " " + target + destination(plan));
      lines.add(detail("by", plan.wouldRun()));
      lines.add(detail("undo", plan.reversible() ? undo(plan.verb()) : "not possible"));
    } else {
      lines.add("nothing to " + action(plan) + ": " + target);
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

  /** Returns why a change could not be planned, or nothing if it could. */
  static List<String> failure(BatchResult<SessionPlan> plan) {
    Object target = plan.mutation().ref().<Object>map(ref -> ref).orElse(plan.mutation().harness());
    return plan.error()
        .map(error -> TextOutput.lines("would fail on " + target + ": " + error.getMessage()))
        .orElse(List.of());
  }

  /** Returns a conversation's harness, id and title. */
  static String name(SessionRow row) {
    return row.ref().harness() + " " + describe(row);
  }

  /** An orchestrator's new starts nothing. It ends a binding, and the next message starts one. */
  static boolean endsABinding(HarnessId harness, SessionVerb verb) {
    return verb == SessionVerb.NEW && harness.equals(HarnessId.ORCHESTRATOR);
  }

  private static String action(SessionPlan plan) {
    return switch (plan.verb()) {
      case NEW -> endsABinding(plan.harness(), plan.verb()) ? "end" : "start";
      // Only a backup makes a delete reversible.
      case DELETE -> plan.reversible() ? "trash" : "delete";
      default -> plan.verb().wireName();
    };
  }

  private static String destination(SessionPlan plan) {
    boolean isHandedOver =
        plan.verb() == SessionVerb.FORK
            && plan.row().filter(row -> !row.ref().harness().equals(plan.harness())).isPresent();
    return isHandedOver ? " into " + plan.harness() : "";
  }

  static String undo(SessionVerb verb) {
    return switch (verb) {
      case ARCHIVE -> "by `unarchive`";
      case UNARCHIVE -> "by `archive`";
      case RENAME -> "by another `rename`";
      case DELETE -> "by `restore`, from a backup that is written first";
      case NEW, FORK -> "by `delete`";
      case RESTORE -> "by `trash`";
      case RESET -> "possible";
    };
  }

  private static String describe(SessionRow row) {
    return row.ref().id() + row.title().map(title -> " \"" + title + "\"").orElse("");
  }
}
