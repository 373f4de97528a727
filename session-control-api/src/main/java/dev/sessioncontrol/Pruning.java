package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.PlannedBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plan to archive or delete every conversation that has been idle since a cut-off. Making it
 * changes nothing: show it to the user, then {@link #run} it.
 *
 * <pre>{@code
 * Pruning pruning = Pruning.builder(SessionVerb.ARCHIVE, monthAgo).plan(control);
 * Pruning.Result result = pruning.run();
 * }</pre>
 *
 * <p>It spares what is pinned, in use or has no door, what a fork that stays depends on, and what
 * would take a pinned or newer conversation along. These rules are checked again at the moment of
 * each change, so what the user comes back to meanwhile is spared too.
 *
 * @since 0.2.0
 */
public final class Pruning {
  private final SessionControl control;
  private final SessionVerb verb;
  private final List<BatchResult<SessionPlan>> plans;
  private final List<Skip> skipped;
  private final List<SessionProblem> problems;

  private Pruning(SessionControl control, Builder builder) {
    List<SessionProblem> met = new ArrayList<>();
    List<SessionRow> found = control.stream(builder.listing(), met::add).toList();
    PruneRules rules = new PruneRules(builder.verb, builder.cutoff, builder.includePinned);
    List<Skip> spared = new ArrayList<>();
    this.control = control;
    this.verb = builder.verb;
    this.plans = rules.plan(control, found, builder::mutationOf, spared::add);
    this.skipped = List.copyOf(spared);
    this.problems = List.copyOf(met);
  }

  /**
   * Starts the pruning of what was last active before the cut-off.
   *
   * @param verb {@link SessionVerb#ARCHIVE} or {@link SessionVerb#DELETE}
   */
  public static Builder builder(SessionVerb verb, Instant cutoff) {
    return new Builder(verb, cutoff);
  }

  /** Returns a plan for each conversation to take, newest first, or why it could not be planned. */
  public List<BatchResult<SessionPlan>> plans() {
    return plans;
  }

  /** Returns the conversations that are old enough, and are spared. */
  public List<Skip> skipped() {
    return skipped;
  }

  /** Returns what could not be listed, and so is not pruned. */
  public List<SessionProblem> problems() {
    return problems;
  }

  /** Returns how many conversations would change, with those that go along. */
  public int conversations() {
    return rows(plans.stream()).size();
  }

  /** Returns the size of those conversations, as far as their harnesses tell it. */
  public long bytes() {
    return bytesOf(rows(plans.stream()));
  }

  /** Runs the plans with no listener. */
  public Result run() {
    return run((result, done, total) -> {});
  }

  /**
   * Runs the plans as one batch on the control that made them, and no more than they say. The
   * listener hears of a conversation that is spared as of an item that failed.
   */
  public Result run(BatchListener listener) {
    Iterator<BatchResult<SessionMutationOutcome>> done =
        PlannedBatch.run(plans, sound -> control.mutateAll(verb, onlyIfUnused(sound), listener))
            .iterator();
    List<BatchResult<SessionMutationOutcome>> outcomes = new ArrayList<>();
    List<BatchResult<SessionPlan>> carriedOut = new ArrayList<>();
    List<Skip> spared = new ArrayList<>();
    for (BatchResult<SessionPlan> plan : plans) {
      BatchResult<SessionMutationOutcome> result = done.next();
      result
          .error()
          .filter(error -> plan.value().isPresent())
          .flatMap(error -> PruneRules.sparedBy(error, plan.orElseThrow().row().orElseThrow()))
          .ifPresentOrElse(spared::add, () -> outcomes.add(result));
      if (result.value().filter(SessionMutationOutcome::changed).isPresent()) {
        carriedOut.add(plan);
      }
    }
    return new Result(outcomes, spared, rows(carriedOut.stream()));
  }

  @Override
  public String toString() {
    return "Pruning["
        + verb.wireName()
        + " "
        + conversations()
        + ", skipped "
        + skipped.size()
        + "]";
  }

  private static List<SessionMutation> onlyIfUnused(List<SessionMutation> mutations) {
    return mutations.stream().map(each -> each.toBuilder().onlyIfUnused(true).build()).toList();
  }

  /** A child can have a plan of its own and go along with its parent, and counts once. */
  private static Collection<SessionRow> rows(Stream<BatchResult<SessionPlan>> plans) {
    Map<SessionRef, SessionRow> rows = new HashMap<>();
    plans
        .flatMap(result -> result.value().stream())
        .filter(SessionPlan::changes)
        .flatMap(plan -> Stream.concat(plan.row().stream(), plan.affected().stream()))
        .forEach(row -> rows.put(row.ref(), row));
    return rows.values();
  }

  private static long bytesOf(Collection<SessionRow> rows) {
    return rows.stream().mapToLong(row -> row.sizeBytes().orElse(0)).sum();
  }

  /** A conversation that a pruning leaves alone. */
  public static final class Skip {
    private record Fields(SessionRow row, String code, String message) {}

    private final Fields fields;

    Skip(SessionRow row, String code, String message) {
      this.fields = new Fields(row, code, message);
    }

    public SessionRow row() {
      return fields.row;
    }

    /**
     * Returns the rule that spared it: {@code pinned}, {@code in_use}, {@code used}, {@code
     * blocked}, {@code takes_along} or {@code refused}. A later release may add codes.
     */
    public String code() {
      return fields.code;
    }

    /** Returns the reason in words for a person, such as {@code it is pinned}. */
    public String message() {
      return fields.message;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Skip that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
      return fields.hashCode();
    }

    @Override
    public String toString() {
      return row().ref() + ": " + message();
    }
  }

  /** What a pruning did. */
  public static final class Result {
    private final List<BatchResult<SessionMutationOutcome>> outcomes;
    private final List<Skip> skipped;
    private final Collection<SessionRow> changed;

    private Result(
        List<BatchResult<SessionMutationOutcome>> outcomes,
        List<Skip> skipped,
        Collection<SessionRow> changed) {
      this.outcomes = List.copyOf(outcomes);
      this.skipped = List.copyOf(skipped);
      this.changed = changed;
    }

    /** Returns how each plan ended, in their order, but for those in {@link #skipped()}. */
    public List<BatchResult<SessionMutationOutcome>> outcomes() {
      return outcomes;
    }

    /**
     * Returns the conversations that were planned, and then spared at the moment of their change.
     */
    public List<Skip> skipped() {
      return skipped;
    }

    /** Returns how many conversations were changed, with those that went along. */
    public int conversations() {
      return changed.size();
    }

    /**
     * Returns the size of those conversations. An archive frees none of it, and backups take some.
     */
    public long bytes() {
      return bytesOf(changed);
    }

    @Override
    public String toString() {
      return "Pruning.Result[changed " + conversations() + ", skipped " + skipped.size() + "]";
    }
  }

  /** Holds the rules of a pruning. By default it looks at the active roots of every harness. */
  public static final class Builder {
    private static final int PAGE = 1000;

    private final SessionVerb verb;
    private final Instant cutoff;
    private SessionQuery query = SessionQuery.builder().build();
    private boolean includePinned;
    private boolean keepBackup;
    private @Nullable Duration timeout;

    private Builder(SessionVerb verb, Instant cutoff) {
      if (requireNonNull(verb, "verb") != SessionVerb.ARCHIVE && verb != SessionVerb.DELETE) {
        throw Checks.badArgument(
            "A pruning archives or deletes, but verb is " + verb.wireName() + ".");
      }
      this.verb = verb;
      this.cutoff = requireNonNull(cutoff, "cutoff");
    }

    /** Takes only what passes this query's filters. Its limit and cursor play no part. */
    public Builder filters(SessionQuery filters) {
      this.query = requireNonNull(filters, "filters");
      return this;
    }

    /** Takes pinned conversations too, unless they are pinned after the plan is made. */
    public Builder includePinned(boolean includePinned) {
      this.includePinned = includePinned;
      return this;
    }

    /**
     * Makes each delete {@linkplain SessionMutation.Builder#keepBackup keep a backup}, which its
     * outcome names. A conversation whose backup cannot be written stays.
     *
     * @throws SessionControlException {@code BAD_ARGUMENT} if the pruning archives
     */
    public Builder keepBackup(boolean keepBackup) {
      Checks.require(
          verb == SessionVerb.DELETE || !keepBackup, "Only a pruning that deletes keeps backups.");
      this.keepBackup = keepBackup;
      return this;
    }

    /** Limits each change, in place of the control's own timeout. */
    public Builder timeout(@Nullable Duration timeout) {
      this.timeout = timeout == null ? null : Checks.timeout(timeout);
      return this;
    }

    /** Lists and plans, and changes nothing. */
    public Pruning plan(SessionControl control) {
      return new Pruning(control, this);
    }

    private SessionMutation mutationOf(SessionRef ref) {
      return SessionMutation.builder(ref).keepBackup(keepBackup).timeout(timeout).build();
    }

    private SessionQuery listing() {
      Instant before = query.updatedBefore().filter(cutoff::isAfter).orElse(cutoff);
      return query.toBuilder().updatedBefore(before).limit(PAGE).cursor(null).build();
    }
  }
}
