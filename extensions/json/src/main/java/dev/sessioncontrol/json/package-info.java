/** The JSON form of the API's values and errors. */
@NullMarked
package dev.sessioncontrol.json;

import org.jspecify.annotations.NullMarked;
