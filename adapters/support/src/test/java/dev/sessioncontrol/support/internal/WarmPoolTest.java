package dev.sessioncontrol.support.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WarmPoolTest {
  private static final class Helper implements WarmPool.Helper {
    final CountDownLatch closed = new CountDownLatch(1);

    @Override
    public boolean isUsable() {
      return closed.getCount() > 0;
    }

    @Override
    public void close() {
      closed.countDown();
    }
  }

  private static Helper use(WarmPool<String, Helper> pool, String key) {
    try (WarmPool<String, Helper>.Lease lease = pool.lease(key, Helper::new)) {
      return lease.helper();
    }
  }

  @Test
  void keepsOneHelperAKeyUntilItDiesOrThePoolCloses() {
    WarmPool<String, Helper> pool = new WarmPool<>();
    Helper first = use(pool, "a");
    assertThat(use(pool, "a")).isSameAs(first);
    assertThat(use(pool, "b")).isNotSameAs(first);

    first.close();
    Helper second = use(pool, "a");
    assertThat(second.isUsable()).isTrue();

    pool.close();
    assertThat(second.isUsable()).isFalse();
    assertThatThrownBy(() -> use(pool, "a")).hasMessageContaining("closed");
  }

  @Test
  void endsAHelperThatIsIdleButNotOneInUse() throws InterruptedException {
    try (WarmPool<String, Helper> pool = new WarmPool<>(Duration.ofMillis(20));
        WarmPool<String, Helper>.Lease inUse = pool.lease("busy", Helper::new)) {
      use(pool, "busy");

      assertThat(use(pool, "idle").closed.await(30, TimeUnit.SECONDS)).isTrue();
      assertThat(inUse.helper().isUsable()).isTrue();
    }
  }
}
