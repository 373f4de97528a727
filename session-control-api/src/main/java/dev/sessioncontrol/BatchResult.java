package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one item of a batch ended: with a value or with an error.
 *
 * @param <T> a plan or an outcome
 */
public final class BatchResult<T> {
  private final SessionMutation mutation;
  private final @Nullable T value;
  private final @Nullable SessionControlException error;

  private BatchResult(
      SessionMutation mutation, @Nullable T value, @Nullable SessionControlException error) {
    this.mutation = requireNonNull(mutation, "mutation");
    this.value = value;
    this.error = error;
  }

  /** Returns the result of an item that gave this plan or outcome. */
  public static <T> BatchResult<T> success(SessionMutation mutation, T value) {
    return new BatchResult<>(mutation, requireNonNull(value, "value"), null);
  }

  /** Returns the result of an item that failed with this error. */
  public static <T> BatchResult<T> failure(
      SessionMutation mutation, SessionControlException error) {
    return new BatchResult<>(mutation, null, requireNonNull(error, "error"));
  }

  /** Returns the item as it was passed in. */
  public SessionMutation mutation() {
    return mutation;
  }

  /** Returns the plan or the outcome, which is present exactly when {@link #error()} is not. */
  public Optional<T> value() {
    return Optional.ofNullable(value);
  }

  public Optional<SessionControlException> error() {
    return Optional.ofNullable(error);
  }

  /** Returns the value, or throws the error. */
  public T orElseThrow() {
    return value().orElseThrow(() -> requireNonNull(error));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BatchResult<?> that
        && mutation.equals(that.mutation)
        && Objects.equals(value, that.value)
        && Objects.equals(error, that.error);
  }

  @Override
  public int hashCode() {
    return Objects.hash(mutation, value, error);
  }

  @Override
  public String toString() {
    return error == null ? String.valueOf(value) : mutation + " failed: " + error.reason();
  }
}
