package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlicesTest {
  private final Deadline deadline = Deadline.after(Duration.ofMinutes(1));

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 4, 7, 101})
  void everyItemIsReadOnceAndInOrder(int size) {
    List<Integer> items = IntStream.range(0, size).boxed().toList();

    assertThat(Slices.read(items, 2, slice -> slice, deadline).stream().flatMap(List::stream))
        .containsExactlyElementsOf(items);
  }

  @Test
  void aFailureInTheLastSliceReachesTheCaller() {
    SessionControlException failure = SessionControlException.of(Reason.STORE_UNREADABLE, "No.");

    assertThatThrownBy(
            () ->
                Slices.read(
                    List.of(1, 2, 3, 4),
                    1,
                    slice -> {
                      if (slice.contains(4)) {
                        throw failure;
                      }
                      return slice;
                    },
                    deadline))
        .isSameAs(failure);
  }
}
