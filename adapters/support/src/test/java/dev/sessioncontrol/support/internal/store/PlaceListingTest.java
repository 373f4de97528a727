package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlaceListingTest {
  private static final int COUNT = 6_000;
  private static final SessionQuery QUERY = SessionQuery.builder().limit(1_000).build();

  private final PlaceListing listing = new PlaceListing();

  @Test
  void ofCopiesThatLieFarApartOnlyTheNewestIsListed() {
    // A place is "project/age/id". There are more than a first page holds the keys of.
    List<Path> places = new ArrayList<>(List.of(Path.of("b/5990/0"), Path.of("b/7/7")));
    IntStream.range(0, COUNT).forEach(n -> places.add(Path.of("a/" + n + "/" + n)));
    List<String> read = new ArrayList<>();
    List<String> problems = new ArrayList<>();

    for (SortKey after = null; read.isEmpty() || after != null; ) {
      PageCollector page = new PageCollector(HarnessId.PI, QUERY, after);
      listing.fill(
          new PageRequest(QUERY, after, page, Deadline.after(Duration.ofMinutes(1))),
          Path.of("store"),
          (visitor, problem) -> places.forEach(visitor),
          place -> Optional.of(SortKey.of(row(place))),
          place -> {
            read.add(place.getName(0).toString());
            page.offer(row(place));
          });
      page.toPage().problems().forEach(problem -> problems.add(problem.message()));
      after = page.isFull() ? SortKey.of(page.toPage().sessions().get(QUERY.limit() - 1)) : null;
    }

    assertThat(read).hasSize(COUNT).containsOnly("a");
    assertThat(problems)
        .containsExactly(
            Path.of("b/5990/0") + " is not listed: " + Path.of("a/0/0") + " has the same id.",
            Path.of("b/7/7") + " is not listed: " + Path.of("a/7/7") + " has the same id.");
  }

  private static SessionRow row(Path place) {
    Instant time = Instant.ofEpochSecond(-Long.parseLong(place.getName(1).toString()));
    return SessionRow.builder(SessionRef.of(HarnessId.PI, StoreFiles.name(place)), time).build();
  }
}
