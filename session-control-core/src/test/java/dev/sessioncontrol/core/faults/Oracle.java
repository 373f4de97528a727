package dev.sessioncontrol.core.faults;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Compares what a caller was told with what really happened to the store. It shares no code with
 * the judge, and sees neither snapshots nor receipts.
 */
final class Oracle {
  private final Call call;
  private final List<Call> batch;
  private final List<String> objections = new ArrayList<>();

  private Oracle(Call call, List<Call> batch) {
    this.call = call;
    this.batch = batch;
  }

  /** Returns each way in which a result is untrue. */
  static List<String> objections(
      Call call, List<Call> batch, BatchResult<SessionMutationOutcome> result) {
    Oracle oracle = new Oracle(call, batch);
    oracle.checkTheDoor();
    result.value().ifPresent(oracle::checkSuccess);
    result.error().ifPresent(oracle::checkFailure);
    return oracle.objections;
  }

  private void checkTheDoor() {
    require(call.timesSent <= 1, "it was sent twice");
    if (call.timesSent > 0) {
      require(
          call.store != Call.Store.LOCKED_BEFORE && call.store != Call.Store.CORRUPT_BEFORE,
          "it was sent unseen");
      require(!isBusy() || call.whenBusy == WhenBusy.PROCEED, "it was sent to a busy conversation");
      require(
          call.written.stream().allMatch(id -> call.concerns(id) || strayed(id)),
          "another call wrote to the store meanwhile");
      require(batch.containsAll(call.beside), "it overlapped with another batch");
      require(
          call.beside.stream()
              .noneMatch(
                  other ->
                      call.atFirst.keySet().stream()
                          .filter(call::watches)
                          .anyMatch(other::watches)),
          "it overlapped with an item that shares a conversation");
    }
  }

  private void checkSuccess(SessionMutationOutcome outcome) {
    require(outcome.session().equals(call.target), "it names the wrong conversation");
    require(isDone(call.target), "false success");
    if (call.timesSent > 0) {
      require(isAllDone(), "false success for a child");
      require(!lostANeighbour(), "success, though a neighbour is gone");
      Set<String> named = new TreeSet<>(Set.of(call.target));
      outcome.affected().forEach(ref -> named.add(ref.id()));
      require(
          call.written.stream()
              .allMatch(id -> named.contains(id) || (!outcome.changed() && call.concerns(id))),
          "another conversation changed, and is not named");
      require(named.equals(call.written) || !outcome.changed(), "it names one that did not change");
      require(outcome.changed() || call.answer == Call.Answer.REFUSES, "it denies its change");
      require(
          call.answer == Call.Answer.OK || !outcome.warnings().isEmpty(), "a warning is missing");
    } else if (outcome.changed()) {
      require(
          batch.stream().anyMatch(other -> other.written.contains(call.target)),
          "it claims a change that nobody made");
    }
  }

  private void checkFailure(SessionControlException error) {
    boolean readBack =
        call.store != Call.Store.LOCKED_AFTER && call.store != Call.Store.CORRUPT_AFTER;
    switch (error.effect()) {
      case NONE -> require(call.written.isEmpty() && !call.landsLater, "NONE is untrue");
      case PARTIAL -> require(!call.written.isEmpty(), "PARTIAL is untrue");
      case UNKNOWN ->
          require(
              call.timesSent > 0
                  && (!readBack
                      || call.verb == SessionVerb.NEW
                      || (call.answer.isSilent() && call.written.isEmpty())),
              "UNKNOWN, though it could be known");
    }
    if (error.effect() == Effect.PARTIAL && call.written.contains(call.neighbour)) {
      require(
          error.getMessage().contains(": " + call.neighbour + "."), "the neighbour is not named");
    }
    require(error.ran().isPresent() == (call.timesSent > 0), "ran is untrue");
    if (error.reason() == Reason.NOT_FOUND) {
      require(!call.atFirst.containsKey(call.target), "NOT_FOUND is untrue");
    }
    if (error.reason() == Reason.IN_USE) {
      require(isBusy(), "IN_USE is untrue");
    }
    // A new conversation can only be told by the id in the door's answer.
    boolean provable = call.verb != SessionVerb.NEW || call.answer == Call.Answer.OK;
    if (call.timesSent > 0 && readBack && provable) {
      require(!isAllDone() || lostANeighbour(), "false failure");
    }
  }

  private boolean isAllDone() {
    return isDone(call.target)
        && call.atFirst.keySet().stream().filter(call::concerns).allMatch(this::isDone);
  }

  private boolean isDone(String id) {
    Conversation was = call.atFirst.get(id);
    Conversation now = call.atLast.get(id);
    if (now == null) {
      return call.verb == SessionVerb.DELETE;
    }
    return switch (call.verb) {
      case DELETE -> false;
      case NEW, FORK, RESTORE -> was == null;
      case RENAME -> now.title().equals(call.name);
      case RESET -> now.revision() > was.revision();
      case ARCHIVE, UNARCHIVE -> {
        Boolean wrongSide = call.verb != SessionVerb.ARCHIVE;
        yield !wrongSide.equals(now.rowArchived()) && !wrongSide.equals(now.fileArchived());
      }
    };
  }

  private boolean isBusy() {
    return call.verb != SessionVerb.RENAME
        && call.atFirst.entrySet().stream()
            .anyMatch(stored -> call.concerns(stored.getKey()) && stored.getValue().busy());
  }

  private boolean strayed(String id) {
    return id.equals(call.neighbour)
        && (call.work == Call.Work.THE_NEIGHBOUR_INSTEAD
            || call.work == Call.Work.THE_NEIGHBOUR_TOO);
  }

  private boolean lostANeighbour() {
    return call.written.stream().anyMatch(id -> !call.concerns(id) && !call.atLast.containsKey(id));
  }

  private void require(boolean truth, String objection) {
    if (!truth) {
      objections.add(objection);
    }
  }
}
