package dev.sessioncontrol.remote;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks one host, and holds its answer to the catalog's bounds, since a host may send anything. */
final class HostPages {
  private static final int LONGEST_ID = 256;
  private static final int LONGEST_TEXT = 500;
  private static final int LONGEST_FOLDER = 4096;
  private static final int MOST_PROBLEMS = 100;

  private HostPages() {}

  static HostPage ask(String id, SessionControl control, CatalogQuery asked) {
    SessionQuery query = asked.forHost(id);
    SessionPage page;
    try {
      page = control.list(query);
    } catch (SessionControlException e) {
      return failed(id, asked, e.reason());
    } catch (RuntimeException e) {
      return failed(id, asked, Reason.DOOR_FAILED);
    }
    if (page.sessions().size() > query.limit()
        || page.nextCursor().orElse("").length() > CatalogQuery.LONGEST_CURSOR
        || page.nextCursor().filter(HostCursors::isMarked).isPresent()
        || !page.sessions().stream().allMatch(HostPages::isSound)) {
      return failed(id, asked, Reason.DOOR_FAILED);
    }
    return HostPage.of(
        id,
        SessionPage.builder()
            .sessions(
                page.sessions().stream()
                    .filter(row -> matches(row, query))
                    .map(HostPages::bounded)
                    .toList())
            .nextCursor(page.nextCursor().orElse(null))
            .problems(bounded(page.problems()))
            .build());
  }

  /** The text is fixed: a cause may quote whatever the host sent. */
  static String sentenceFor(Reason reason) {
    return switch (reason) {
      case UNREACHABLE -> "The host could not be reached.";
      case UNAUTHORIZED -> "The host's token is missing or was refused.";
      case TIMED_OUT -> "The host did not answer in time.";
      case CANCELLED -> "The call was cancelled.";
      case BAD_ARGUMENT -> "The host refused the query or its cursor.";
      default ->
          reason.kind() == Reason.Kind.UNSUPPORTED
              ? "The host cannot answer this query."
              : "The host failed, or its answer was not a sound page.";
    };
  }

  static HostPage failed(String id, CatalogQuery asked, Reason reason) {
    HostPage failed = HostPage.failed(id, reason, sentenceFor(reason));
    return asked
        .cursor(id)
        .flatMap(HostCursors::afterFailure)
        .map(failed::retryingAt)
        .orElse(failed);
  }

  private static boolean isSound(SessionRow row) {
    return !row.archived() && hasSoundIds(row);
  }

  static boolean hasSoundIds(SessionRow row) {
    return Stream.of(Optional.of(row.ref()), row.parent(), row.worker())
        .flatMap(Optional::stream)
        .allMatch(
            ref ->
                ref.id().length() <= LONGEST_ID && ref.profile().orElse("").length() <= LONGEST_ID);
  }

  /** A host that matched the search on more than the title would give away what a prompt says. */
  private static boolean matches(SessionRow row, SessionQuery query) {
    return (query.harnesses().isEmpty() || query.harnesses().contains(row.ref().harness()))
        && Text.fold(row.title().orElse("")).contains(Text.fold(query.search().orElse("")));
  }

  /** A shortened folder or surface would name another, so one that is too long is left out. */
  static SessionRow bounded(SessionRow row) {
    return row.toBuilder()
        .cwd(row.cwd().filter(cwd -> cwd.length() <= LONGEST_FOLDER).orElse(null))
        .model(row.model().filter(model -> model.length() <= LONGEST_TEXT).orElse(null))
        .surface(row.surface().filter(surface -> surface.length() <= LONGEST_TEXT).orElse(null))
        .build();
  }

  static List<SessionProblem> bounded(List<SessionProblem> problems) {
    return problems.stream().limit(MOST_PROBLEMS).map(HostPages::bounded).toList();
  }

  private static SessionProblem bounded(SessionProblem problem) {
    String message = Text.oneLine(problem.message(), LONGEST_TEXT);
    return problem
        .failure()
        .map(reason -> SessionProblem.failed(problem.harness(), reason, message))
        .orElseGet(() -> SessionProblem.of(problem.harness(), message));
  }
}
