package dev.sessioncontrol.host.internal.watch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private final Schedule schedule = new Schedule();

  private void listingsTake(long... millis) {
    for (long each : millis) {
      schedule.listings.started(0);
      schedule.listings.ended(MILLISECONDS.toNanos(each));
    }
  }

  private List<Long> secondsToNextPoll() {
    return Stream.of(Coverage.NONE, Coverage.MOST, Coverage.ALL)
        .map(coverage -> schedule.nextPoll(MILLISECONDS.toNanos(1000), coverage))
        .map(NANOSECONDS::toSeconds)
        .toList();
  }

  @Test
  void everyStoreIsPolledAndTheDearerTheLessOften() {
    listingsTake(1, 1);
    assertThat(secondsToNextPoll()).containsExactly(1L, 1L, 30L);

    listingsTake(2000, 2000);
    assertThat(secondsToNextPoll()).containsExactly(10L, 1000L, 4000L);
  }

  @Test
  void oneSlowListingDelaysNoChange() {
    listingsTake(1, 2000);

    assertThat(NANOSECONDS.toMillis(schedule.soonestListing())).isEqualTo(100);
  }

  @Test
  void aCommitIsLookedForAFewTimesMore() {
    List<Long> echoes = new ArrayList<>();
    schedule.committed(0);
    for (; schedule.nextEcho() != Schedule.NEVER; schedule.echoed()) {
      echoes.add(NANOSECONDS.toMillis(schedule.nextEcho()));
    }

    assertThat(echoes).containsExactly(150L, 1200L, 9600L);
  }
}
