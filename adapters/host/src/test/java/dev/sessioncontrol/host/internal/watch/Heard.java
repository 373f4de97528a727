package dev.sessioncontrol.host.internal.watch;

import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Notes each call as a line. */
final class Heard implements SessionListener {
  final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  List<String> next(int count) throws InterruptedException {
    List<String> next = new ArrayList<>();
    while (next.size() < count) {
      next.add(lines.take());
    }
    return next;
  }

  @Override
  public void onRows(List<SessionRow> rows) {
    lines.add("rows " + rows.stream().map(row -> row.ref().id()).toList());
  }

  @Override
  public void onAdded(SessionRow row) {
    lines.add("added " + row.ref().id());
  }

  @Override
  public void onChanged(SessionRow row) {
    lines.add("changed " + row.ref().id());
  }

  @Override
  public void onRemoved(SessionRow row) {
    lines.add("removed " + row.ref().id());
  }

  @Override
  public void onDeleted(SessionRow row) {
    lines.add("deleted " + row.ref().id());
  }

  @Override
  public void onProblems(List<SessionProblem> problems) {
    lines.add("problems " + problems.stream().map(SessionProblem::message).toList());
  }
}
