import { useEffect, useEffectEvent, useState } from "react";
import { useLinkIsUp } from "./live";

/**
 * Fetches now, whenever `version` or `also` changes, and when the link returns. The last result stays meanwhile.
 * `onFailure` is for a view that would otherwise seem to load for ever.
 */
export function useFetched<Data>(
  load: () => Promise<Data>,
  version: unknown = null,
  also: unknown = null,
  onFailure?: (error: unknown) => void,
): Data | undefined {
  const [data, setData] = useState<Data>();
  const up = useLinkIsUp();
  const loadNow = useEffectEvent(load);
  const failed = useEffectEvent((error: unknown) => onFailure?.(error));
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are there to cause a fetch.
  useEffect(() => {
    let current = up;
    if (up) {
      loadNow().then(
        (loaded) => current && setData(loaded),
        (error) => current && failed(error),
      );
    }
    return () => {
      current = false;
    };
  }, [version, also, up]);
  return data;
}
